/* Forming Q and multiplying by it. */
#include "numeric/checks.h"

TEST(q_is_right_around_the_width_of_a_panel)
{
    const int width = sizes()->qr_block;

    EACH_VARIANT(s, ORGQR, ORGLQ, ORGTR, ORMQR, ORMLQ, ORMTR)
        for (int k = width; k <= width + 2; k++) {
            Shape shape = sized(s, takes(s, ARG_UPLO) ? k : width + 20, takes(s, ARG_UPLO) ? k : width + 5);
            shape.k = k - 1;
            check_case(shape, 1);
        }
}

TEST(q_is_right_on_several_runs_of_columns)
{
    const int n = 2 * sizes()->multiply_columns + 1;

    EACH_VARIANT(s, ORGQR, ORGLQ, ORGTR, ORMQR, ORMLQ) {
        Shape shape = !takes(s, ARG_SIDE) ? sized(s, n + 1, n)
                      : s.side == 'L'     ? sized(s, 40, n)
                                          : sized(s, n, 40);
        if (takes(s, ARG_SIDE) || sizes()->small || s.precision == DOUBLE)
            check_case(shape, 2);
    }
}

TEST(q_is_right_with_more_runs_than_uploads)
{
    EACH_VARIANT(s, ORMQR)
        if (s.side == 'L')
            check_case(sized(s, 3, 40 * sizes()->multiply_columns), 3);
}

TEST(q_of_no_reflectors_is_the_identity)
{
    EACH_VARIANT(s, ORGQR, ORGLQ) {
        Shape shape = sized(s, 9, 5);
        shape.k = 0;
        expect_as_reference(start_case(shape, 4), 0);
    }
}
