/* Forward errors of singular values and vectors on uneven input, beside the reference's. */
#include <math.h>
#include <stdlib.h>

#include "numeric/checks.h"
#include "properties/accuracy.h"
#include "svd.h"

/* A wide matrix is seen as its adjoint. */
static Solution decompose(const Call *call)
{
    const Shape s = call->shape;
    const Dense a = adjoint_if(s.m < s.n, call->arrays[A].stored);
    const Precise us = widened(a, whole(a.m, a.n));

    return (Solution){us, precise_svd(us)};
}

/* Against the nearest of those that were found, since one that has lost all its digits displaces the others.
 */
static int judge_value(Precise found, Solution exact, int j, Errors *errors)
{
    const long double value = column_norm(exact.numbers, j);
    int nearest = j;

    for (int k = 0; k < found.m; k++)
        nearest = cabsl(found.data[k] - value) < cabsl(found.data[nearest] - value) ? k : nearest;
    note(errors, NUMBERS, j, found.m, cabsl(found.data[nearest] / value - 1));
    return nearest;
}

static void judge_triplets(const Call *call, Solution exact, Errors *errors)
{
    const int n = exact.numbers.n;
    const Precise values = widened(view(call, D), whole(n, 1));
    const Dense z = singular_vectors_of(call, call->shape.m >= call->shape.n);

    for (int j = 0; j < n; j++) {
        const int k = judge_value(values, exact, j, errors);
        if (z.n > 0 && takes(call->shape, ARG_JOBU))
            note(errors, VECTORS, j, n, vector_error(part(z, 0, k, n, 1), exact.vectors, j));
    }
    free(values.data);
}

/* By the singular values of the bidiagonal matrix, or of R. */
static void judge_factor(const Call *call, Solution exact, Errors *errors)
{
    const int n = exact.numbers.n;
    const Precise factor =
        widened(part(view(call, A), 0, 0, n, n), band(n, n, call->shape.routine == GEBRD ? -1 : -FAR, 0));
    const Precise adjoint = adjoint_of(factor, n), values = zeros(n, 1);

    free(precise_svd(adjoint).data);
    for (int j = 0; j < n; j++)
        values.data[j] = column_norm(adjoint, j);
    for (int j = 0; j < n; j++)
        judge_value(values, exact, j, errors);
    free(factor.data);
    free(adjoint.data);
    free(values.data);
}

static void compare_on_uneven_input(Shape s, const Family *family)
{
    static const Unevenness kinds[] = {FALLING, RISING, GENTLY_RISING, SCATTERED, BLOCKS};
    const int n = sizes()->small ? 29 : 70, heights[] = {n + 3, 2 * n};

    for (int i = 0; i < 8 * COUNT(kinds); i++)
        if (is_due(7)) {
            const int m = heights[i / 4 % 2];
            compare(i % 2 || s.routine == GEQP3 ? sized(s, m, n) : sized(s, n, m),
                    (Input){kinds[i / 8], i / 2 % 2}, family);
        }
}

TEST(svd_keeps_the_references_digits)
{
    EACH_VARIANT(s, GESDD, GESVD, GELSD)
        if (s.jobu == 'S' || s.routine == GELSD)
            compare_on_uneven_input(s, &(Family){decompose, judge_triplets});
}

/* A QR factorization before the reduction would cost these a digit. */
TEST(gelsd_keeps_the_digits_of_a_nearly_square_matrix_with_scattered_rows)
{
    EACH_VARIANT(s, GELSD)
        compare(sized(s, 32, 29), (Input){SCATTERED, true}, &(Family){decompose, judge_triplets});
}

TEST(gebrd_and_geqp3_keep_the_references_digits)
{
    EACH_VARIANT(s, GEBRD, GEQP3)
        compare_on_uneven_input(s, &(Family){decompose, judge_factor});
}
