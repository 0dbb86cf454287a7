#include "copies.h"

void copy(Call *call, Matrix from, Matrix to)
{
    if (!failed(call) && !is_empty(from))
        check(call, stream_copy(stream_of(call), from, to));
}

static void fill(Call *call, Matrix a, unsigned char byte)
{
    if (!failed(call) && !is_empty(a))
        check(call, stream_fill(stream_of(call), a, byte));
}

void clear(Call *call, Matrix a)
{
    fill(call, a, 0);
}

void mark_unwritten(Call *call, Matrix a)
{
    fill(call, a, 0xff);
}
