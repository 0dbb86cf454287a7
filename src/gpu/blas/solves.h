/* Right-hand sides go through a solver in runs of columns, whose finished rows leave while the others are
 * solved. */
#ifndef HOIST_SOLVES_H
#define HOIST_SOLVES_H

#include "blas.h"
#include "gpu/runtime/transfer.h"

/* It also sends the solution home. */
typedef void Solver(Call *call, const Problem *p, const void *factors, Matrix b, HostMatrix home);

/* A solver's last step: home := op(a)^-1 b */
void solve_and_send(Call *call, Triangle triangle, Op op, Matrix a, Matrix b, HostMatrix home);

/* b has been queued for upload from the problem's B, after the factors. */
void solve_in_runs(Call *call, const Problem *p, Solver *solve, const void *factors, Matrix b);

#endif
