#include "host_signs.h"

#include <stdlib.h>
#include <string.h>

#include "contract/signs.h"
#include "contract/singular.h"
#include "shim/process/environment.h"

/* The weights of so many elements serve all the vectors of a group, which may be rows. */
enum { RUN = 128, GROUP = 64 };

/* Each of the partners, of which there may be none, turns with its vector. */
typedef struct {
    HostMatrix vectors, partners;
    const double *weights; /* of the vectors' real numbers, if they are not the usual ones */
} Pairs;

/* The numbers may be aligned to less than their size. */
static double weighted_sum(HostMatrix x, double (*weights)[2])
{
    const Type real = real_type(x.type);
    const char *place = first_element(x);
    double sum = 0;

    for (int64_t i = 0; i < x.rows; i++, place += x.row_step * element_size(x.type)) {
        sum += weights[i][0] * real_at(real, place);
        if (is_complex(x.type))
            sum += weights[i][1] * real_at(real, place + element_size(real));
    }
    return sum;
}

/* The sign is in a number's last byte. */
static void negate(HostMatrix x)
{
    const int64_t size = element_size(x.type);
    unsigned char *place = (unsigned char *)first_element(x);

    for (int64_t i = 0; i < x.rows; i++, place += x.row_step * size) {
        place[size - 1] ^= 0x80;
        if (is_complex(x.type))
            place[size / 2 - 1] ^= 0x80;
    }
}

static void turn_group(HostMatrix z, int64_t first, int64_t count, const double *sums)
{
    for (int64_t top = 0; top < z.rows && z.cols > 0; top += RUN)
        for (int64_t j = 0; j < count; j++)
            if (sums[j] < 0)
                negate(host_block(z, top, first + j, min(RUN, z.rows - top), 1));
}

static double weight_at(const Pairs *pairs, int64_t i)
{
    return pairs->weights ? pairs->weights[i] : sign_weight(i);
}

static void turn_vectors(void *argument)
{
    const Pairs *const pairs = argument;
    const HostMatrix z = pairs->vectors;
    const int64_t parts = is_complex(z.type) ? 2 : 1;

    for (int64_t first = 0; first < z.cols; first += GROUP) {
        const int64_t columns = min(GROUP, z.cols - first);
        double sums[GROUP] = {0}, weights[RUN][2];

        for (int64_t top = 0; top < z.rows; top += RUN) {
            const int64_t count = min(RUN, z.rows - top);
            for (int64_t i = 0; i < count; i++) {
                weights[i][0] = weight_at(pairs, parts * (top + i));
                weights[i][1] =
                    parts > 1 ? weight_at(pairs, parts * (top + i) + 1) * (z.conjugated ? -1 : 1) : 0;
            }
            for (int64_t j = 0; j < columns; j++)
                sums[j] += weighted_sum(host_block(z, top, first + j, count, 1), weights);
        }
        turn_group(z, first, columns, sums);
        turn_group(pairs->partners, first, columns, sums);
    }
}

typedef struct {
    const Problem *problem;
    double *image;
} Weighting;

/* With A v = s u, the sign of w^H v is that of (A w)^H u. A wide A is taken as its adjoint. The weights are
 * scaled so that no sum overflows. */
static void multiply_weights(void *argument)
{
    const Weighting *const w = argument;
    const HostMatrix a = host_operand(w->problem, "a");
    const Type real = real_type(a.type);
    const int64_t parts = is_complex(a.type) ? 2 : 1;
    const bool is_wide = a.rows < a.cols;
    const double scale = 0.125 / (double)a.rows / (double)a.cols;

    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++) {
            const char *const element = element_at(a, i, j);
            const int64_t from = parts * (is_wide ? i : j);
            const double re = real_at(real, element), weight = scale * sign_weight(from);
            double *const sum = w->image + parts * (is_wide ? j : i);

            sum[0] += re * weight;
            if (parts > 1) {
                const double im = real_at(real, element + element_size(real)) * (is_wide ? -1 : 1),
                             other = scale * sign_weight(from + 1);
                sum[0] -= im * other;
                sum[1] += re * other + im * weight;
            }
        }
}

/* A pair's vector turns with its real part. */
static void turn_general_vectors(void *argument)
{
    const Problem *const p = argument;
    const HostMatrix wi = host_operand(p, "wi");

    for (int64_t j = 0, order; j < p->n; j += order) {
        order = j + 1 < p->n && real_at(wi.type, element_at(wi, j, 0)) != 0 ? 2 : 1;
        for (int side = 0; side < 2; side++) {
            const HostMatrix v = host_operand(p, side ? "vr" : "vl");
            turn_vectors(
                &(Pairs){host_block(v, 0, j, v.rows, 1), host_block(v, 0, j + 1, v.rows, order - 1), NULL});
        }
    }
}

double *prepare_host_signs(const Problem *p)
{
    if (!wants_singular_vectors(p) || singular_vectors(p, right_vectors_lead(p)).cols > 0)
        return NULL;

    Weighting weighting = {p, calloc(2 * (size_t)max(p->m, p->n), sizeof(double))};
    if (weighting.image)
        in_default_environment(multiply_weights, &weighting);
    return weighting.image;
}

void choose_host_signs(const Description *description, const Problem *p, Arguments arguments,
                       double *prepared)
{
    const bool is_solved = integer(arguments, parameter_of_kind(description, KIND_INFO)) == 0;

    if (wants_real_general_vectors(p)) {
        if (is_solved)
            in_default_environment(turn_general_vectors, (void *)p);
        return;
    }

    const bool right = right_vectors_lead(p) != (prepared != NULL);
    Pairs pairs = wants_vectors(p)
                      ? (Pairs){.vectors = host_operand(p, "z")}
                      : (Pairs){singular_vectors(p, right), singular_vectors(p, !right), prepared};
    const int64_t count = option(p, "range") ? integer(arguments, parameter_of_kind(description, KIND_FOUND))
                          : p->m             ? min(p->m, p->n)
                                             : p->n;
    pairs.vectors.cols = min(pairs.vectors.cols, count);
    if (is_solved)
        in_default_environment(turn_vectors, &pairs);
    free(prepared);
}
