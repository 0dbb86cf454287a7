#include "distributed.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { M_ = 2, N_, MB_, NB_, RSRC_, CSRC_ };

static void *found(void *address)
{
    if (!address) {
        fprintf(stderr, "%s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    return address;
}

#define EIGHT(F, i) F(i), F((i) + 1), F((i) + 2), F((i) + 3), F((i) + 4), F((i) + 5), F((i) + 6), F((i) + 7)
#define FORTY(F) EIGHT(F, 0), EIGHT(F, 8), EIGHT(F, 16), EIGHT(F, 24), EIGHT(F, 32)
#define PARAMETER(i) uintptr_t
#define ARGUMENT(i) words[i]

/* The words after the arguments are the lengths of any strings. */
static void call_with(void *address, void *const *arguments)
{
    void (*function)(FORTY(PARAMETER));
    uintptr_t words[40];

    for (int i = 0; i < 40; i++)
        words[i] = *arguments ? (uintptr_t)*arguments++ : 1;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    function(FORTY(ARGUMENT));
}

void call_own(const char *name, void *const *arguments)
{
    call_with(found(dlsym(RTLD_DEFAULT, name)), arguments);
}

void call_interposed(const char *name, void *const *arguments)
{
    void *const hoists = dlvsym(RTLD_DEFAULT, name, "HOIST_LOADER");
    call_with(hoists ? hoists : found(dlsym(RTLD_DEFAULT, name)), arguments);
}

Grid open_grids(const char *library, int rows, int cols)
{
    Grid grid = {-1, rows, cols, -1, -1, 0};
    int rank = 0, ranks = 0, *const map = allocate((size_t)rows * (size_t)cols, sizeof *map);

    found(dlopen(library, RTLD_NOW | RTLD_GLOBAL));
    call_own("blacs_pinfo_", ARGUMENTS(&rank, &ranks));
    grid.number = rank / (rows * cols);
    for (int number = 0; number < ranks / (rows * cols); number++) {
        int context = 0;

        for (int i = 0; i < rows * cols; i++)
            map[i] = number * rows * cols + i;
        call_own("blacs_get_", ARGUMENTS(INT(-1), INT(0), &context));
        call_own("blacs_gridmap_", ARGUMENTS(&context, map, &rows, &rows, &cols));
        grid.context = number == grid.number ? context : grid.context;
    }
    free(map);
    call_own("blacs_gridinfo_", ARGUMENTS(&grid.context, INT(0), INT(0), &grid.row, &grid.col));
    return grid;
}

void close_grids(void)
{
    call_own("blacs_exit_", ARGUMENTS(INT(0)));
}

static int global_index(int local, int block, int place, int source, int places)
{
    return (local / block * places + (place - source + places) % places) * block + local % block;
}

int global_row(const Grid *grid, const Distributed *a, int i)
{
    return global_index(i, a->descriptor[MB_], grid->row, a->descriptor[RSRC_], grid->rows);
}

int global_column(const Grid *grid, const Distributed *a, int j)
{
    return global_index(j, a->descriptor[NB_], grid->col, a->descriptor[CSRC_], grid->cols);
}

Distributed new_distributed(const Grid *grid, Precision precision, int m, int n, int block, int source_row,
                            int source_col)
{
    Distributed a = {{precision, .row_step = 1},
                     {1, grid->context, m, n, block, block, source_row, source_col}};

    while (grid->row >= 0 && global_row(grid, &a, a.local.m) < m)
        a.local.m++;
    while (grid->row >= 0 && global_column(grid, &a, a.local.n) < n)
        a.local.n++;
    a.local.col_step = a.descriptor[8] = a.local.m + 1;

    const size_t bytes = (size_t)a.local.col_step * (size_t)most(a.local.n, 1) * element_bytes(precision);
    a.local.data = memset(allocate(bytes, 1), 0xff, bytes);
    return a;
}

Number random_element(Precision precision, int seed, int i, int j)
{
    uint64_t state = (uint64_t)seed << 56 ^ (uint64_t)i << 28 ^ (uint64_t)j;
    const double real = uniform(&state);

    return complex_number(real, is_complex(precision) ? uniform(&state) : 0);
}
