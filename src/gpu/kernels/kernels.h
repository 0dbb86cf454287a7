/* The launchers of the kernels that all families use. Each queues its kernel on the call's stream, unless the
 * call has failed. */
#ifndef HOIST_KERNELS_KERNELS_H
#define HOIST_KERNELS_KERNELS_H

#include <sys/cdefs.h>

__BEGIN_DECLS

#include "gpu/runtime/call.h"

/* Blocks exchange messages, which a driver allocates as this many INT64s each. */
enum { INTEGERS_PER_MESSAGE = 4 };

/* A block of reflectors leaves errors of the size of the largest row that it eliminates in the smallest. So
 * if the rows differ by more powers of two than this, blocks as narrow as LAPACK's keep more digits. So many
 * reflectors are a sample that shows it. */
enum { MOST_ROW_GRADING = 10, GRADING_SAMPLE = 8 };

/* matrix_ops.cu */

void scale(Call *call, Matrix a, double factor);
void scale_by_factor(Call *call, Matrix a, Factor factor);

/* By 2^exponent, which may be beyond the range. Nothing becomes zero that was not. */
void scale_by_power(Call *call, Matrix a, int exponent);

/* Below the diagonal. */
void clear_lower(Call *call, Matrix a);

/* These include the diagonal. */
void copy_upper(Call *call, Matrix from, Matrix to);
void set_upper_to_identity(Call *call, Matrix a);
void clear_upper(Call *call, Matrix a);

/* result := max(result, max |a(i, j)|), which is a REAL64. */
void raise_to_largest(Call *call, Matrix a, Matrix result);

/* result := max(result, the biased exponents of a's real and imaginary parts), which is an INT32. */
void raise_to_exponent(Call *call, Matrix a, Matrix result);

/* Each column, or each row, that is not zero has a largest element. Of two INT32s, the first is raised to
 * their biased exponents, and the second to the complements of those. A matrix may come in runs of columns:
 * earlier then has an INT32 for each row, zero at first. Otherwise it has no data. */
void raise_to_column_exponents(Call *call, Matrix a, Matrix result);
void raise_to_row_exponents(Call *call, Matrix a, Matrix earlier, Matrix result);

/* From a real matrix to one of the same precision. */
void widen(Call *call, Matrix from, Matrix to);

/* vw := [v w] and wv := [w v] */
void append_pairs(Call *call, Matrix v, Matrix w, Matrix vw, Matrix wv);

typedef enum {
    KEEP,
    CONJUGATE, /* keeps too */
    LEAVE_ZEROS
} Transposition;

/* to(j, i) := from(i, j), for what is below from's diagonal, or above it, or for all. They may share a
 * square. */
typedef enum { BELOW_DIAGONAL, ABOVE_DIAGONAL, EVERYWHERE } Area;
void transpose(Call *call, Matrix from, Matrix to, Area area, Transposition manner);

/* result := max(result, the sums of magnitudes of a's columns or rows), which is a REAL64. */
void raise_to_line_sums(Call *call, Matrix a, bool of_rows, Matrix result);

/* Makes a Hermitian, from its lower triangle. */
void mirror_lower(Call *call, Matrix a);

/* a := a^H, and a := (a + a^H) / 2 */
void take_adjoint(Call *call, Matrix a);
void average_with_adjoint(Call *call, Matrix a);

/* Each reverses their order, in place. */
void reverse_rows(Call *call, Matrix a);
void reverse_columns(Call *call, Matrix a);

/* A square becomes its adjoint in reverse order, in place. That keeps an upper triangle upper. */
void flip(Call *call, Matrix a);

/* index := the number, from 1, of the first zero on the diagonal; 0 if there is none. It is an INT64. */
void find_zero_on_diagonal(Call *call, Matrix a, Matrix index);

/* interchange.cu */

/* The entries of an IPIV like getrf's from first to end, none of which names an earlier row. */
typedef struct {
    Matrix ipiv;
    int64_t first, end;
    bool backward;
} Interchanges;

/* In a's rows, but for so many columns from gap on. */
void interchange_rows_around(Call *call, Interchanges interchanges, Matrix a, int64_t gap, int64_t count);
void interchange_columns(Call *call, Interchanges interchanges, Matrix a);

__END_DECLS

#endif
