#include "convert.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "shim/loader/system_lapack.h"
#include "shim/process/message.h"

/* Only the complex routines have RWORK and LRWORK. The eigensolvers' M is FOUND here. */
static const char *const argument_names[] = {
    [OPERATION_gelqf] = "M N A LDA TAU WORK LWORK INFO",
    [OPERATION_gels] = "TRANS M N NRHS A LDA B LDB WORK LWORK INFO",
    [OPERATION_geqrf] = "M N A LDA TAU WORK LWORK INFO",
    [OPERATION_latrd] = "UPLO N NB A LDA E TAU W LDW",
    [OPERATION_orglq] = "M N K A LDA TAU WORK LWORK INFO",
    [OPERATION_orgqr] = "M N K A LDA TAU WORK LWORK INFO",
    [OPERATION_orgtr] = "UPLO N A LDA TAU WORK LWORK INFO",
    [OPERATION_ormlq] = "SIDE TRANS M N K A LDA TAU C LDC WORK LWORK INFO",
    [OPERATION_ormqr] = "SIDE TRANS M N K A LDA TAU C LDC WORK LWORK INFO",
    [OPERATION_ormtr] = "SIDE UPLO TRANS M N A LDA TAU C LDC WORK LWORK INFO",
    [OPERATION_stedc] = "COMPZ N D E Z LDZ WORK LWORK RWORK LRWORK IWORK LIWORK INFO",
    [OPERATION_syev] = "JOBZ UPLO N A LDA W WORK LWORK RWORK INFO",
    [OPERATION_syevd] = "JOBZ UPLO N A LDA W WORK LWORK RWORK LRWORK IWORK LIWORK INFO",
    [OPERATION_syevr] = ("JOBZ RANGE UPLO N A LDA VL VU IL IU ABSTOL FOUND W Z LDZ ISUPPZ "
                         "WORK LWORK RWORK LRWORK IWORK LIWORK INFO"),
    [OPERATION_syevx] =
        "JOBZ RANGE UPLO N A LDA VL VU IL IU ABSTOL FOUND W Z LDZ WORK LWORK RWORK IWORK IFAIL INFO",
    [OPERATION_sygst] = "ITYPE UPLO N A LDA B LDB INFO",
    [OPERATION_sygv] = "ITYPE JOBZ UPLO N A LDA B LDB W WORK LWORK RWORK INFO",
    [OPERATION_sygvd] = "ITYPE JOBZ UPLO N A LDA B LDB W WORK LWORK RWORK LRWORK IWORK LIWORK INFO",
    [OPERATION_sygvx] = ("ITYPE JOBZ RANGE UPLO N A LDA B LDB VL VU IL IU ABSTOL FOUND W Z LDZ "
                         "WORK LWORK RWORK IWORK IFAIL INFO"),
    [OPERATION_sysv] = "UPLO N NRHS A LDA IPIV B LDB WORK LWORK INFO",
    [OPERATION_sytf2] = "UPLO N A LDA IPIV INFO",
    [OPERATION_sytrd] = "UPLO N A LDA D E TAU WORK LWORK INFO",
    [OPERATION_sytrf] = "UPLO N A LDA IPIV WORK LWORK INFO",
    [OPERATION_sytrs] = "UPLO N NRHS A LDA IPIV B LDB INFO",
    [OPERATION_tplqt] = "M N L NB A LDA B LDB T LDT WORK INFO",
    [OPERATION_tpmlqt] = "SIDE TRANS M N K L NB V LDV T LDT A LDA B LDB WORK INFO",
    [OPERATION_tpmqrt] = "SIDE TRANS M N K L NB V LDV T LDT A LDA B LDB WORK INFO",
    [OPERATION_tpqrt] = "M N L NB A LDA B LDB T LDT WORK INFO",
};

#define SIZES " ITYPE M N K L NB NRHS LDA LDB LDC LDT LDV LDW LDZ "
#define LENGTHS " LWORK LRWORK LIWORK "
#define RESULTS " INFO FOUND "
#define ARRAYS " IPIV IWORK IFAIL ISUPPZ "

/* No routine returns it, so it marks what the library has left alone. */
enum { UNWRITTEN = INT32_MIN };

typedef struct {
    const Routine *routine;
    Arguments given, passed;
    const char *names[MOST_ARGUMENTS]; /* each ends at a blank */
    void *at[MOST_ARGUMENTS];
    int64_t scalars[MOST_ARGUMENTS], results[MOST_ARGUMENTS]; /* the second has their numbers */
} Conversion;

/* Each word of the list has a blank before and after it. */
static bool is_one_of(const char *name, const char *list)
{
    const size_t length = strcspn(name, " ");

    for (const char *word = list; word[1]; word = strchr(word + 1, ' '))
        if (strncmp(word + 1, name, length) == 0 && word[1 + length] == ' ')
            return true;
    return false;
}

/* -1 if there is none. */
static int index_of(const Conversion *c, const char *list)
{
    int i = c->routine->arguments - 1;

    while (i >= 0 && !is_one_of(c->names[i], list))
        i--;
    return i;
}

/* More workspace than 32 bits can count is not needed. */
static void pass_scalar(Conversion *c, int index)
{
    const int64_t value = integer(c->given, index);

    if (value > INT32_MAX && !is_one_of(c->names[index], LENGTHS)) {
        say("%s: %.*s is too large for the 32-bit integers of the only LAPACK that is loaded",
            c->routine->name, (int)strcspn(c->names[index], " "), c->names[index]);
        abort();
    }
    c->at[index] = &c->scalars[index];
    set_integer(c->passed, index, 0, max(min(value, INT32_MAX), INT32_MIN));
}

static int64_t array_length(const Conversion *c, const char *name)
{
    const int64_t n = max(integer(c->passed, index_of(c, " N ")), 0);
    const int liwork = index_of(c, " LIWORK ");

    if (is_one_of(name, " IWORK "))
        return liwork < 0 ? 5 * n : max(integer(c->passed, liwork), 0);
    return is_one_of(name, " ISUPPZ ") ? 2 * n : n;
}

/* Of IWORK, only the first element is a result. */
static void pass_array(Conversion *c, int index)
{
    const int64_t length = array_length(c, c->names[index]);
    const bool is_input = c->routine->operation == OPERATION_sytrs;

    c->at[index] = calloc((size_t)length + 1, sizeof(int64_t));
    if (!c->at[index]) {
        say("%s: out of memory", c->routine->name);
        abort();
    }
    c->results[index] = is_input ? 0 : is_one_of(c->names[index], " IWORK ") ? 1 : length;
    for (int64_t i = 0; i < (is_input ? length : c->results[index]); i++)
        set_integer(c->passed, index, i, is_input ? integer_at(c->given, index, i) : UNWRITTEN);
}

/* Returns their number. */
static int name_arguments(const Routine *routine, const char *names[MOST_ARGUMENTS])
{
    int count = 0;

    for (const char *name = argument_names[routine->operation]; name; name = strchr(name, ' ')) {
        name += *name == ' ';
        if (is_complex(routine->type) || !is_one_of(name, " RWORK LRWORK "))
            names[count++] = name;
    }
    return count;
}

void call_converted(const Routine *routine, Function function, Arguments given)
{
    Conversion c = {routine, given, .passed = {c.at, given.width == LP64 ? ILP64 : LP64}};
    const int count = name_arguments(routine, c.names);

    for (int i = 0; i < count; i++) {
        c.at[i] = given.at[i];
        if (is_one_of(c.names[i], SIZES) || is_one_of(c.names[i], LENGTHS) ||
            (is_one_of(c.names[i], " IL IU ") && letter(given, index_of(&c, " RANGE ")) == 'I')) {
            pass_scalar(&c, i);
        } else if (is_one_of(c.names[i], " INFO FOUND IL IU ")) {
            c.at[i] = &c.scalars[i];
            c.results[i] = 1;
            set_integer(c.passed, i, 0, UNWRITTEN);
        }
    }
    for (int i = 0; i < count; i++)
        if (is_one_of(c.names[i], ARRAYS))
            pass_array(&c, i);

    routine->call(function, c.at);

    for (int i = 0; i < count; i++) {
        for (int64_t k = 0; k < c.results[i]; k++)
            if (integer_at(c.passed, i, k) != UNWRITTEN)
                set_integer(given, i, k, min(integer_at(c.passed, i, k), INT32_MAX));
        if (is_one_of(c.names[i], ARRAYS))
            free(c.at[i]);
    }
}

/* An integer of 64 bits is aligned, and as a size has nothing in its upper half. As a length, it is -1 in
 * both halves or not negative. A small number reads the same in either width, and so does a result whose
 * upper half is zero already. Arrays do not. */
void confirm_narrow_integers(const Routine *routine, void *const *arguments, const void *caller,
                             Function stand_in)
{
    static atomic_bool is_proven;
    const Arguments wide = {arguments, ILP64}, narrow = {arguments, LP64};
    const char *names[MOST_ARGUMENTS];
    const int count = is_proven ? 0 : name_arguments(routine, names);
    bool widths_differ = false;

    for (int i = 0; i < count && !is_proven; i++) {
        const bool is_size = is_one_of(names[i], SIZES), is_length = is_one_of(names[i], LENGTHS),
                   is_result = is_one_of(names[i], RESULTS), is_array = is_one_of(names[i], ARRAYS);

        if (!is_size && !is_length && !is_result && !is_array)
            continue;
        const bool is_aligned = (uintptr_t)arguments[i] % sizeof(int64_t) == 0;
        const bool differs = is_aligned && (is_size || is_length) && integer(wide, i) != integer(narrow, i);

        if (!is_aligned || (differs && (is_size || integer(wide, i) < 0 || integer(narrow, i) == -1)))
            is_proven = true;
        else
            widths_differ |= differs || is_array || (is_result && integer_at(narrow, i, 1) != 0);
    }
    if (!widths_differ || is_proven)
        return;

    char rival[PATH_MAX];
    const char *const path = object_at(as_address(stand_in)).name;
    if (find_wide_lapack(caller, path, rival)) {
        say("%s may have been called with integers of 32 or of 64 bits, for %.150s or %.150s, because the "
            "linker has dropped the caller's LAPACK; link with $(pkg-config --libs hoist)",
            routine->name, path, rival);
        abort();
    }
    is_proven = true;
}
