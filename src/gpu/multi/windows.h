/* Products and solves with QR factors that are not on the device: they are in host memory, or block-cyclic
 * over several devices. Their panels pass through a window, where one is used while the next arrives. */
#ifndef HOIST_WINDOWS_H
#define HOIST_WINDOWS_H

#include "block_cyclic.h"
#include "gpu/qr/factored_q.h"

typedef struct {
    HostMatrix host;                 /* which has been scanned */
    const BlockCyclic *block_cyclic; /* or NULL, if they are in host */
    Matrix tau;                      /* on any device */
    bool is_shifted; /* as by sytrd: the first reflector is the identity, and each other one is a column early
                      */
} StoredFactors;

typedef struct {
    Call *call;
    Matrix panels[2], taus[2];
    FactoredQ q;
    Matrix c;      /* the columns that are multiplied; it is padded */
    int64_t first; /* the number of the first of them in the whole of C */
} Window;

/* For up to n columns of m rows. */
Window carve_window(Call *call, Type type, int64_t m, int64_t n, int64_t width);

/* One for each of the call's devices. They may only read the factors, and must follow what has written them.
 */
typedef struct {
    int count;
    Window on[MOST_DEVICES];
} Windows;

/* For n columns in all, and k reflectors. */
Windows carve_windows(Call *call, Type type, int64_t m, int64_t n, int64_t k);
void prepare_windows(const Windows *w);

/* The same windows, with n columns from first on shared out among them. */
Windows with_columns(const Windows *w, int64_t first, int64_t n);

/* The first rows of the windows' columns, from and to their places in the whole of C, which has been scanned.
 */
void load_columns(const Windows *w, HostMatrix c);
void store_columns(const Windows *w, HostMatrix c);

/* c := op(Q) c, with as many reflectors as there are taus. */
void multiply_by_stored_q(const Windows *w, const StoredFactors *factors, Op op);

/* c := Q^H c, and each reflector's row goes to its place in the whole of C as soon as it is finished. */
void multiply_and_store_rows(const Windows *w, const StoredFactors *factors, HostMatrix c);

/* c := op(R)^-1 c, in R's rows. */
void solve_with_stored_r(const Windows *w, const StoredFactors *factors, Op op);

#endif
