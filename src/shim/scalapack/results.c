#include "results.h"

#include "contract/host_matrix.h"

static void shift_pivots(const GridCall *call, int64_t sign)
{
    const Operand ipiv = operand(&call->request.problem, "ipiv");
    void *const array = first_element(host_view(ipiv));
    const Arguments pivots = {&array, call->next.width};

    for (int64_t i = 0; i < ipiv.rows; i++)
        set_integer(pivots, 0, i, integer_at(pivots, 0, i) + sign * call->distributions[0].rows.start);
}

void make_pivots_relative(const GridCall *call)
{
    if (operand(&call->request.problem, "ipiv").intent & READ)
        shift_pivots(call, -1);
}

void make_pivots_absolute(const GridCall *call)
{
    shift_pivots(call, 1);
}

static void fill_integers(Arguments array, int64_t count, int64_t value)
{
    for (int64_t i = 0; i < count; i++)
        set_integer(array, 0, i, value);
}

static void fill_reals(Type type, char *array, int64_t count, int value)
{
    const float narrow = (float)value;
    const double wide = value;

    for (int64_t i = 0; i < count; i++)
        memcpy(array + i * element_size(type), type == REAL32 ? (const void *)&narrow : &wide,
               (size_t)element_size(type));
}

/* An eigensolver fails only where B is not definite. Every vector is computed, and no cluster is left
 * unresolved. */
void set_results(GridCall *call, int64_t info, int64_t found)
{
    enum { B_IS_NOT_DEFINITE = 16 };
    Problem *const p = &call->request.problem;
    const bool is_indefinite = info > 0 && item_of_role(call->routine, ROLE_IFAIL) >= 0;
    const bool has_vectors = wants_vectors(p) && !is_indefinite;
    const int64_t ranks = rank_count(&call->grid);

    for (Operand *a = p->operands; a < p->operands + p->operand_count; a++) {
        a->rows = a->intent & FOUND_ROWS ? min(a->rows, found) : a->rows;
        a->cols = a->intent & FOUND_COLUMNS ? min(a->cols, found) : a->cols;
    }
    for (int i = 0; i < call->routine->count; i++) {
        const Arguments result = arguments_of(call, i);

        switch (call->routine->items[i].role) {
        case ROLE_FOUND:
            fill_integers(result, !is_indefinite, found);
            break;
        case ROLE_VECTORS_FOUND:
            fill_integers(result, has_vectors, found);
            break;
        case ROLE_IFAIL:
            fill_integers(result,
                          is_indefinite ? 1
                          : has_vectors ? found
                                        : 0,
                          is_indefinite ? info - p->n : 0);
            break;
        case ROLE_ICLUSTR:
            fill_integers(result, has_vectors ? 2 * ranks : 0, 0);
            break;
        case ROLE_GAP:
            fill_reals(real_type(p->type), result.at[0], has_vectors ? ranks : 0, -1);
            break;
        case ROLE_SCALE:
            fill_reals(real_type(p->type), result.at[0], 1, 1);
            break;
        case ROLE_INFO:
            fill_integers(result, 1, is_indefinite ? B_IS_NOT_DEFINITE : info);
            break;
        default:
            break;
        }
    }
}
