// The update A := A - v w^H - w v^H, for kernels that hold both triangles.
//
// A reflector may all but exchange a small row with large ones. Those cancel exactly only if each element and
// its image have always taken the two terms in LAPACK's order. That is slower, so it is kept for graded
// matrices.
#pragma once

#include "common.cuh"

// Of one element, from v and w at its row and their conjugates at its column. Above the diagonal, the factors
// of a complex product change places too, so that its parts are added as in the image.
template <class T>
DEVICE void subtract_pair(T &element, bool is_below_diagonal, Pair<T> at_row, Pair<T> at_column)
{
    if (is_below_diagonal)
        add_product(element, -at_row.first, at_column.second);
    if (is_below_diagonal || !IS_COMPLEX<T>)
        add_product(element, -at_row.second, at_column.first);
    else
        add_product(element, at_column.first, -at_row.second);
    if (!is_below_diagonal)
        add_product(element, at_column.second, -at_row.first);
}
