/* The LAPACK routines that the tests call, as a C program that omits the hidden string lengths declares them.
 */
#ifndef HOIST_TEST_LAPACK_H
#define HOIST_TEST_LAPACK_H

typedef void Geqrf(const int *m, const int *n, double *a, const int *lda, double *tau, double *work,
                   const int *lwork, int *info);
typedef void Gels(const char *trans, const int *m, const int *n, const int *nrhs, double *a, const int *lda,
                  double *b, const int *ldb, double *work, const int *lwork, int *info);
typedef void Sytrd(const char *uplo, const int *n, double *a, const int *lda, double *d, double *e,
                   double *tau, double *work, const int *lwork, int *info);
typedef void Sytrf(const char *uplo, const int *n, double *a, const int *lda, int *ipiv, double *work,
                   const int *lwork, int *info);

Geqrf dgeqrf_;
Gels dgels_;
Sytrd dsytrd_;
Sytrf dsytrf_;

/* hoist does not intercept these. */
void dgeqr2_(const int *m, const int *n, double *a, const int *lda, double *tau, double *work, int *info);
void dsytd2_(const char *uplo, const int *n, double *a, const int *lda, double *d, double *e, double *tau,
             int *info);
void dsytf2_(const char *uplo, const int *n, double *a, const int *lda, int *ipiv, int *info);
void dsytrs_(const char *uplo, const int *n, const int *nrhs, const double *a, const int *lda,
             const int *ipiv, double *b, const int *ldb, int *info);

#endif
