/* Every record, on random shapes, options and leading dimensions. TEST_SEED gives other ones. */
#include <stdlib.h>

#include "numeric/checks.h"

static int one_below(uint64_t *state, int count)
{
    return random_size(state, count) - 1;
}

/* The variant gives the letters that take turns. */
static Shape random_shape(Shape variant, uint64_t *state)
{
    const int width = sizes()->qr_block, m = 1 + random_size(state, 5 * width),
              n = 1 + random_size(state, 4 * width);
    Shape s = sized(variant, m, n);

    if (takes(s, ARG_K))
        s.k = random_size(state, s.k);
    s.l = one_below(state, s.k + 1);
    s.nb = random_size(state, s.k);
    s.nrhs = random_size(state, 20);
    s.itype = random_size(state, 3);
    s.range = "AIV"[one_below(state, 3)];
    s.il = random_size(state, least(s.m, s.n));
    s.iu = s.il + one_below(state, least(s.m, s.n) - s.il + 1);
    s.ilo = least(s.il, s.ihi - 1);
    s.ihi = most(s.iu, s.ilo + 1);
    return s;
}

TEST(every_routine_is_right_on_random_shapes_options_and_leading_dimensions)
{
    const char *setting = getenv("TEST_SEED");
    uint64_t seed = setting ? strtoull(setting, NULL, 10) << 20 : 0, state = seed + 4;

    EACH_ROUTINE(variant) {
        const Shape s = random_shape(variant, &state);

        describe_case(s, ++seed);
        Call call = new_call(s, RAGGED, seed);
        check_call(call);
    }
}
