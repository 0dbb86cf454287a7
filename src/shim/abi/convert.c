#include "convert.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "shim/loader/system_lapack.h"
#include "shim/process/message.h"

/* No routine returns it, so it marks what the library has left alone. */
enum { UNWRITTEN = INT32_MIN };

typedef struct {
    const char *name;
    const Parameter *parameters;
    Arguments given, passed;
    void *at[MOST_ARGUMENTS];
    int64_t scalars[MOST_ARGUMENTS], results[MOST_ARGUMENTS]; /* the second has their numbers */
} Conversion;

static bool is_size(const Parameter *p)
{
    return p->kind == KIND_SIZE || p->kind == KIND_CHOICE || p->kind == KIND_LD;
}

static bool is_result(const Parameter *p)
{
    return p->kind == KIND_INFO || p->kind == KIND_FOUND;
}

static bool is_integer_array(const Parameter *p)
{
    return (p->kind == KIND_OPERAND || p->kind == KIND_WORK) && p->elements == INTEGERS;
}

/* More workspace than 32 bits can count is not needed. */
static void pass_scalar(Conversion *c, int index)
{
    const int64_t value = integer(c->given, index);

    if (value > INT32_MAX && c->parameters[index].kind != KIND_LENGTH) {
        char capitals[ARGUMENT_NAME_BYTES];
        for (size_t i = 0; i < sizeof capitals; i++)
            capitals[i] = (char)upper_case(c->parameters[index].name[i]);
        say("%s: %s is too large for the 32-bit integers of the only LAPACK that is loaded", c->name,
            capitals);
        abort();
    }
    c->at[index] = &c->scalars[index];
    set_integer(c->passed, index, 0, max(min(value, INT32_MAX), INT32_MIN));
}

/* Of a workspace, only the first element is a result. */
static void pass_array(Conversion *c, int index, Extent extent, int64_t length)
{
    const bool is_input = extent.intent & READ;

    c->at[index] = calloc((size_t)length + 1, sizeof(int64_t));
    if (!c->at[index]) {
        say("%s: out of memory", c->name);
        abort();
    }
    c->results[index] = extent.intent & WRITTEN ? length : !is_input;
    for (int64_t i = 0; i < (is_input ? length : c->results[index]); i++)
        set_integer(c->passed, index, i, is_input ? integer_at(c->given, index, i) : UNWRITTEN);
}

void call_converted(Variant routine, const char *name, void (*call)(Function, void *const *),
                    Function function, Arguments given)
{
    const int count = routine.description->count;
    Conversion c = {name, routine.description->parameters, given,
                    .passed = {c.at, given.width == LP64 ? ILP64 : LP64}};
    Request request;

    describe(routine, given, &request);
    for (int i = 0; i < count; i++) {
        const Parameter *p = &c.parameters[i];
        const bool is_read = is_size(p) || p->kind == KIND_LENGTH || p->kind == KIND_INDEX;

        c.at[i] = given.at[i];
        if (is_read && is_referenced(routine, &request.problem, i)) {
            pass_scalar(&c, i);
        } else if (is_read || is_result(p)) {
            c.at[i] = &c.scalars[i];
            c.results[i] = is_result(p);
            set_integer(c.passed, i, 0, UNWRITTEN);
        }
    }
    for (int i = 0; i < count; i++)
        if (is_integer_array(&c.parameters[i]) && has_parameter(routine, i)) {
            const bool has_length = i + 1 < count && c.parameters[i + 1].kind == KIND_LENGTH;
            pass_array(&c, i, request.extents[i],
                       max(has_length ? integer(c.passed, i + 1) : request.extents[i].rows, 0));
        }

    call(function, c.at);

    for (int i = 0; i < count; i++) {
        for (int64_t k = 0; k < c.results[i]; k++)
            if (integer_at(c.passed, i, k) != UNWRITTEN)
                set_integer(given, i, k, min(integer_at(c.passed, i, k), INT32_MAX));
        if (is_integer_array(&c.parameters[i]) && has_parameter(routine, i))
            free(c.at[i]);
    }
}

/* An integer of 64 bits is aligned, and as a size has nothing in its upper half. As a length, it is -1 in
 * both halves or not negative. A small number reads the same in either width, and so does a result whose
 * upper half is zero already. Arrays do not. */
void confirm_narrow_integers(Variant routine, const char *name, void *const *arguments, const void *caller,
                             Function stand_in)
{
    static atomic_bool is_proven;
    const Arguments wide = {arguments, ILP64}, narrow = {arguments, LP64};
    bool widths_differ = false;

    for (int i = 0; i < routine.description->count && !is_proven; i++) {
        const Parameter *p = &routine.description->parameters[i];
        const bool is_read = is_size(p) || p->kind == KIND_LENGTH;

        if (!has_parameter(routine, i) || !(is_read || is_result(p) || is_integer_array(p)))
            continue;
        const bool is_aligned = (uintptr_t)arguments[i] % sizeof(int64_t) == 0;
        const bool differs = is_aligned && is_read && integer(wide, i) != integer(narrow, i);

        if (!is_aligned || (differs && (is_size(p) || integer(wide, i) < 0 || integer(narrow, i) == -1)))
            is_proven = true;
        else
            widths_differ |=
                differs || is_integer_array(p) || (is_result(p) && integer_at(narrow, i, 1) != 0);
    }
    if (!widths_differ || is_proven)
        return;

    char rival[PATH_MAX];
    const char *const path = object_at(as_address(stand_in)).name;
    if (find_wide_lapack(caller, path, rival)) {
        say("%s may have been called with integers of 32 or of 64 bits, for %.150s or %.150s, because the "
            "linker has dropped the caller's LAPACK; link with $(pkg-config --libs hoist)",
            name, path, rival);
        abort();
    }
    is_proven = true;
}
