#include "call.h"

#include "base/hash.h"
#include "routines/catalogue.h"
#include "shim/abi/intercept.h"

static Variant serial_variant(const GridCall *call)
{
    Variant variant = variant_of((RoutineNumber)call->routine->number, call->routine->type);

    variant.hermitian = call->routine->hermitian;
    return variant;
}

const Description *serial_description(const GridCall *call)
{
    return serial_variant(call).description;
}

/* -1 if there is none. */
static int item_named(const GridCall *call, const char *name)
{
    for (int i = 0; i < call->routine->count; i++)
        if (strcmp(call->routine->items[i].name, name) == 0)
            return i;
    return -1;
}

static int64_t in_descriptor(const GridCall *call, int item, int place)
{
    return integer_at(arguments_of(call, item), DESCRIPTOR_AT, place);
}

int64_t context_of(const GridCall *call)
{
    return in_descriptor(call, item_of_role(call->routine, ROLE_MATRIX), CTXT_);
}

/* A call of the serial routine, in 64 bits, with ample leading dimensions and lengths. */
typedef struct {
    void *at[MOST_ARGUMENTS];
    int64_t integers[MOST_ARGUMENTS];
} SerialArguments;

static void list_serial_arguments(const GridCall *call, SerialArguments *serial)
{
    const Description *const d = serial_description(call);
    const int range = item_named(call, "range");

    for (int i = 0; i < d->count; i++) {
        const Parameter *const parameter = &d->parameters[i];
        const int item = item_named(call, parameter->name);
        const Kind kind = parameter->kind;

        serial->at[i] = &serial->integers[i];
        serial->integers[i] = kind == KIND_LD || kind == KIND_LENGTH ? INT64_MAX : 0;
        if (item < 0 || (parameter->range && letter(arguments_of(call, range), 0) != parameter->range))
            continue;
        if (kind == KIND_SIZE || kind == KIND_CHOICE || kind == KIND_INDEX)
            serial->integers[i] = integer(arguments_of(call, item), 0);
        else if (kind == KIND_LETTER || kind == KIND_SCALAR)
            serial->at[i] = call->given[item].at[0];
    }
}

void list_global_fields(const GridCall *call, Record *record)
{
    SerialArguments serial;

    list_serial_arguments(call, &serial);
    list_fields(serial_description(call), (Arguments){serial.at, ILP64}, record);
}

static void translate_jobs(const GridCall *call, SerialArguments *serial)
{
    for (int i = 0; i < call->routine->count; i++)
        if (call->routine->items[i].role == ROLE_JOB) {
            const int job = letter(arguments_of(call, i), 0);
            serial->at[i] = job == 'V' ? "S" : job == 'N' ? "N" : "?";
        }
}

/* A source of -1 tells PBLAS that each rank has all. */
static Axis axis_of(const GridCall *call, int item, int shift, Dimension dimension)
{
    const int d = (int)dimension;
    const int64_t source = in_descriptor(call, item, RSRC_ + shift + d);
    const bool is_replicated = source == -1 && is_pblas(call->routine);

    return (Axis){is_replicated ? REPLICATED : dimension, integer(arguments_of(call, item), ROW_AT + d) - 1,
                  in_descriptor(call, item, MB_ + d), in_descriptor(call, item, MB_ + shift + d),
                  is_replicated ? 0 : source};
}

static bool holds(const Grid *grid, Axis axis, int64_t count, int64_t global_count)
{
    return axis.first_block >= 1 && axis.block >= 1 && axis.block <= INT32_MAX && axis.source >= 0 &&
           axis.source < grid->extent.along[axis.dimension] && axis.start >= 0 &&
           axis.start <= global_count && count <= global_count - axis.start;
}

static bool distribute_matrix(const GridCall *call, int item, const Operand *whole, Distribution *d)
{
    const Grid *const grid = &call->grid;
    const int64_t type = in_descriptor(call, item, DTYPE_);
    const int shift = type == WITH_FIRST_BLOCK && is_pblas(call->routine) ? 2 : 0;

    if ((type != BLOCK_CYCLIC && !shift) || in_descriptor(call, item, CTXT_) != grid->context)
        return false;
    d->rows = axis_of(call, item, shift, GRID_ROWS);
    d->cols = axis_of(call, item, shift, GRID_COLUMNS);
    d->ld = in_descriptor(call, item, LLD_ + shift);

    const int64_t rows = in_descriptor(call, item, M_), cols = in_descriptor(call, item, N_);
    return holds(grid, d->rows, whole->rows, rows) && holds(grid, d->cols, whole->cols, cols) &&
           d->ld >= max(count_below(grid, grid->own, d->cols, cols) > 0
                            ? count_below(grid, grid->own, d->rows, rows)
                            : 0,
                        1);
}

/* A is the first operand. */
static bool distribute(GridCall *call, int index)
{
    Problem *const p = &call->request.problem;
    Operand *const whole = &p->operands[index];
    Distribution *const d = &call->distributions[index];
    const int item = item_named(call, whole->name);

    *d = (Distribution){UNDIVIDED, UNDIVIDED, .ld = 0};
    if (whole->rows == 0 || whole->cols == 0)
        return true;
    d->local = call->given[item].at[ARRAY_AT];
    switch (call->routine->items[item].role) {
    case ROLE_MATRIX:
        return distribute_matrix(call, item, whole, d);
    case ROLE_PIVOTS:
        whole->type = element_type(INTEGERS, p->type, call->next.width);
        d->rows = call->distributions[0].rows;
        return true;
    case ROLE_BY_COLUMNS:
    case ROLE_OFF_DIAGONAL:
        d->rows = call->distributions[0].cols;
        d->rows.start += call->routine->items[item].role == ROLE_OFF_DIAGONAL && is_upper(p);
        return true;
    default:
        return true;
    }
}

static void note_overwriting(GridCall *call)
{
    const Description *const d = serial_description(call);

    for (int i = 0, index = 0; i < d->count; i++)
        if (d->parameters[i].kind == KIND_OPERAND) {
            call->overwrites[index++] = false;
            if (d->parameters[i].result)
                call->overwrites[index++] = true;
        }
}

/* ScaLAPACK alone knows how much it needs. */
static Reason judge_lengths(const GridCall *call)
{
    Reason reason = REASON_NONE;

    for (int i = 0; i < call->routine->count; i++) {
        const Role role = call->routine->items[i].role;
        if ((role != ROLE_WORK && role != ROLE_FLEXIBLE_WORK) || !call->given[i].at[ARRAY_AT])
            continue;
        const int64_t length = integer(arguments_of(call, i), LENGTH_AT);
        if (length == -1)
            return REASON_QUERY;
        if (length < 1)
            reason = REASON_INVALID;
    }
    return reason;
}

Reason describe_on_grid(GridCall *call)
{
    const Reason of_lengths = judge_lengths(call);
    SerialArguments serial;

    list_serial_arguments(call, &serial);
    translate_jobs(call, &serial);
    const Verdict verdict = describe(serial_variant(call), (Arguments){serial.at, ILP64}, &call->request);
    if (of_lengths != REASON_NONE)
        return of_lengths;
    if (verdict != CALL_IS_PROBLEM)
        return reason_for(verdict);
    for (int i = 0; i < call->request.problem.operand_count; i++)
        if (!distribute(call, i))
            return REASON_INVALID;
    note_overwriting(call);
    return REASON_NONE;
}

uint64_t fingerprint(const GridCall *call)
{
    const Problem *const p = &call->request.problem;
    const int64_t sizes[] = {p->routine, p->type, p->hermitian, p->m, p->n, p->k, p->nrhs};
    uint64_t hash = add_bytes(EMPTY_HASH, sizes, sizeof sizes);

    for (int i = 0; i < p->option_count; i++)
        hash = add_bytes(hash, &p->options[i].value, sizeof p->options[i].value);
    for (int i = 0; i < p->scalar_count; i++)
        hash = add_bytes(hash, p->scalars[i].bytes, (size_t)element_size(p->scalars[i].type));
    for (int i = 0; i < p->operand_count; i++) {
        const Axis rows = call->distributions[i].rows, cols = call->distributions[i].cols;
        const int64_t layout[] = {rows.dimension, rows.start, rows.first_block, rows.block, rows.source,
                                  cols.dimension, cols.start, cols.first_block, cols.block, cols.source};
        hash = add_bytes(hash, layout, sizeof layout);
    }
    return hash;
}
