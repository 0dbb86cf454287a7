#include "first_stage_q.h"

#include "gpu/blas/blas.h"
#include "gpu/qr/kernels.h"
#include "gpu/runtime/arena.h"
#include "kernels.h"

static Call *forming_stream(Call *call)
{
    return on_stream(call, STREAMS - 1);
}

/* It must not be what makes a call too large. */
static bool is_worth_forming(const Call *call, Matrix v, int64_t columns, int in_chase)
{
    enum { ROOM_IN_MATRICES = 32 };
    const int64_t room = min(arena_limit(call), (int64_t)card(call)->memory_bytes);

    return in_chase > 0 && v.rows == v.cols && 2 * columns > v.rows &&
           v.rows * in_chase * (is_complex(v.type) ? 2 : 1) <= TUNED(formed_q_up_to) &&
           ROOM_IN_MATRICES * v.rows * v.cols * element_size(v.type) <= room;
}

FirstStageQ carve_first_stage_q(Call *call, Matrix v, Matrix tau, int64_t columns, int in_chase)
{
    if (!is_worth_forming(call, v, columns, in_chase))
        return (FirstStageQ){.factored = carve_factored_q(call, v, tau, columns)};

    const int64_t width = min(TUNED(qr_block), v.cols);
    FirstStageQ q = {carve_factored_q_as(call, v, tau, width, v.cols),
                     carve_padded(call, v.type, v.rows, v.cols), carve_padded(call, v.type, v.rows, width)};

    /* A run is multiplied sooner than it goes back, so the first should be short. */
    q.factored.run = min(TUNED(multiply_columns) / 4, columns);
    return q;
}

void set_reflectors_aside(Call *call, const FirstStageQ *q)
{
    if (is_empty(q->formed))
        return;
    copy(call, q->factored.v, q->formed);
    follow(forming_stream(call), call);
}

/* In place, from the last panel to the first. */
void form_beside_chase(Call *call, const FirstStageQ *q)
{
    if (is_empty(q->formed))
        return;

    Call *const beside = forming_stream(call);
    const int64_t n = q->formed.rows, width = q->panel.cols;
    FactoredQ aside = q->factored;

    aside.v = q->formed;
    clear_padding(beside, q->formed);
    clear_padding(beside, q->panel);
    form_factors(beside, &aside);
    for (int64_t j = round_up(n, width) - width; j >= 0; j -= width) {
        const Matrix own = columns(q->formed, j, min(width, n - j)),
                     v = block(q->panel, j, 0, n - j, own.cols);

        copy(beside, corner(own, j, 0), v);
        clear(beside, own);
        set_upper_to_identity(beside, rows(own, j, own.cols));
        apply_reflectors(beside, PLAIN, v, block(aside.t, 0, j, v.cols, v.cols), corner(q->formed, j, j),
                         &aside.work);
    }
}

void prepare_first_stage_q(Call *call, const FirstStageQ *q)
{
    if (is_empty(q->formed))
        form_factors(call, &q->factored);
    else
        follow(call, forming_stream(call));
}

/* The product passes through the place of the reflectors. */
void multiply_by_first_stage_q(Call *call, const FirstStageQ *q, Matrix c)
{
    const Matrix spare = q->factored.v;

    if (is_empty(q->formed)) {
        multiply_by_q(call, &q->factored, PLAIN, c);
        return;
    }
    for (int64_t j = 0, count; j < c.cols; j += count) {
        count = divide_up(c.cols - j, divide_up(c.cols - j, spare.cols));
        gemm(call, PLAIN, PLAIN, 1, q->formed, columns(c, j, count), 0, columns(spare, 0, count));
        copy(call, columns(spare, 0, count), columns(c, j, count));
    }
}
