#include "numeric/checks.h"

TEST(pentagonal_routines_take_every_shape_of_the_block)
{
    const int n = sizes()->qr_block + 9, more = n + n / 2;
    /* Triangular, tall trapezoid, rectangular, wide trapezoid, and a true pentagon. */
    const int shapes[][3] = {{n, n, n}, {more, n, n}, {n, more, 0}, {n, more, n}, {more, n, n / 3}};

    EACH_VARIANT(s, TPQRT, TPLQT, TPMQRT, TPMLQT)
        for (int i = 0; i < COUNT(shapes); i++) {
            Shape shape = sized(s, shapes[i][0], shapes[i][1]);
            shape.l = shapes[i][2];
            check_case(shape, 1);
        }
}

TEST(pentagonal_routines_take_every_block_size)
{
    const int width = sizes()->qr_block, n = 2 * width + 3;
    const int blocks[] = {1, width / 2 + 1, width, width + 1, n};

    EACH_VARIANT(s, TPQRT, TPLQT, TPMQRT, TPMLQT)
        for (int i = 0; i < COUNT(blocks) && s.side == 'L'; i++) {
            Shape shape = sized(s, n, n);
            shape.nb = blocks[i];
            check_case(shape, 2);
        }
}

TEST(tpqrt_is_right_on_a_very_tall_pentagon)
{
    EACH_VARIANT(s, TPQRT)
        check_case(sized(s, sizes()->small ? 500 : 70000, sizes()->qr_leaf + 9), 3);
}

/* The product is defined for any triangular blocks, and not only for those of tpqrt. */
TEST(pentagonal_products_use_all_of_t)
{
    EACH_VARIANT(s, TPMQRT, TPMLQT) {
        Shape shape = sized(s, 30, 27);
        shape.nb = 4;
        const Call call = start_case(shape, 4);
        multiply_by(part(view(&call, T), 0, 1, 1, 3), 3);
        expect_as_reference(call, tolerance(shape));
    }
}
