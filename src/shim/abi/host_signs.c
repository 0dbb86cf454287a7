#include "host_signs.h"

#include <string.h>

#include "contract/host_matrix.h"
#include "contract/signs.h"
#include "shim/process/environment.h"

/* The weights of so many numbers serve all the columns of a group. */
enum { RUN = 256, GROUP = 64 };

/* As real numbers, which may be aligned to less than their size. */
typedef struct {
    char *data;
    size_t size;
    int64_t length, stride, count;
} Vectors;

static char *place_of(const Vectors *v, int64_t i, int64_t j)
{
    return v->data + (size_t)(i + j * v->stride) * v->size;
}

static double weighted_sum(const char *numbers, size_t size, const double *weights, int64_t count)
{
    double sum = 0;

    for (int64_t i = 0; i < count; i++, numbers += size) {
        float narrow = 0;
        double wide = 0;
        size == sizeof narrow ? memcpy(&narrow, numbers, sizeof narrow) : memcpy(&wide, numbers, sizeof wide);
        sum += weights[i] * (size == sizeof narrow ? narrow : wide);
    }
    return sum;
}

static void turn_vectors(void *argument)
{
    const Vectors *v = argument;

    for (int64_t first = 0; first < v->count; first += GROUP) {
        const int64_t columns = min(GROUP, v->count - first);
        double sums[GROUP] = {0}, weights[RUN];

        for (int64_t top = 0; top < v->length; top += RUN) {
            const int64_t count = min(RUN, v->length - top);
            for (int64_t i = 0; i < count; i++)
                weights[i] = sign_weight(top + i);
            for (int64_t j = 0; j < columns; j++)
                sums[j] += weighted_sum(place_of(v, top, first + j), v->size, weights, count);
        }
        /* The sign is in a number's last byte. */
        for (int64_t j = 0; j < columns; j++)
            for (int64_t i = 0; sums[j] < 0 && i < v->length; i++)
                ((unsigned char *)place_of(v, i, first + j))[v->size - 1] ^= 0x80;
    }
}

void choose_host_signs(const Description *description, const Problem *p, Arguments arguments)
{
    const Operand z = operand(p, "z");
    const int found = parameter_of_kind(description, KIND_FOUND);
    const int64_t parts = is_complex(p->type) ? 2 : 1;

    if (integer(arguments, parameter_of_kind(description, KIND_INFO)) != 0)
        return;
    const int64_t count = found < 0 ? p->n : min(integer(arguments, found), p->n);
    in_default_environment(turn_vectors,
                           &(Vectors){first_element(host_view(z)), (size_t)element_size(real_type(p->type)),
                                      parts * p->n, parts * z.ld, count});
}
