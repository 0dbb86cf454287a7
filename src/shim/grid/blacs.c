/* Integers are passed in 64 bits, whose first half is the same number in 32. */
#include "blacs.h"

#include <stdlib.h>

#include "shim/loader/objects.h"

/* Its BLACS may be a library of its own, on which MKL's does not even depend. */
Function find_beside(Function scalapack, const char *name)
{
    void *address = find_in_dependencies(as_address(scalapack), name);
    const ObjectList objects = address ? (ObjectList){0} : list_objects();

    for (size_t i = 0; i < objects.count && !address; i++)
        address = find_in_object(objects.at[i], name);
    free((void *)objects.at);
    return as_function(address);
}

bool find_grid(Function scalapack, Width width, int64_t context, Grid *grid)
{
    typedef void Info(int64_t *, int64_t *, int64_t *, int64_t *, int64_t *);
    const struct {
        Function *function;
        const char *name;
    } needed[] = {{&grid->blacs.info, "blacs_gridinfo_"}, {&grid->blacs.get, "blacs_get_"},
                  {&grid->blacs.init, "blacs_gridinit_"}, {&grid->blacs.exit, "blacs_gridexit_"},
                  {&grid->blacs.maximum, "dgamx2d_"},     {&grid->blacs.send, "sgesd2d_"},
                  {&grid->blacs.receive, "sgerv2d_"}};
    int64_t rows = 0, cols = 0, row = 0, col = 0;

    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) {
        *needed[i].function = find_beside(scalapack, needed[i].name);
        if (!*needed[i].function)
            return false;
    }
    ((Info *)grid->blacs.info)(&context, &rows, &cols, &row, &col);
    grid->context = context;
    grid->extent = (Coordinates){{rows, cols, 1}};
    grid->own = (Coordinates){{row, col}};
    return integer((Arguments){(void *[]){&row}, width}, 0) >= 0;
}

void vote(const Grid *grid, void *ballot, size_t bytes)
{
    typedef void Maximum(const int64_t *, const char *, const char *, int64_t *, int64_t *, double *,
                         int64_t *, int64_t *, int64_t *, int64_t *, int64_t *, int64_t *, size_t, size_t);
    enum { MOST_VALUES = 16 };
    int64_t *const values = ballot;
    int64_t count = (int64_t)(bytes / sizeof *values), one = 1, none = -1;
    double numbers[MOST_VALUES];

    for (int64_t i = 0; i < count; i++)
        numbers[i] = (double)values[i];
    ((Maximum *)grid->blacs.maximum)(&grid->context, "A", " ", &count, &one, numbers, &count, &none, &none,
                                     &none, &none, &none, 1, 1);
    for (int64_t i = 0; i < count; i++)
        values[i] = (int64_t)numbers[i];
}

/* The system context of a grid has just its ranks, by rows. */
Grid open_private_grid(const Grid *grid)
{
    typedef void Get(const int64_t *, const int64_t *, int64_t *);
    typedef void Init(int64_t *, const char *, int64_t *, int64_t *, size_t);
    const int64_t system_context_of_grid = 10;
    Grid copy = *grid;

    ((Get *)grid->blacs.get)(&grid->context, &system_context_of_grid, &copy.context);
    ((Init *)grid->blacs.init)(&copy.context, "R", &copy.extent.along[GRID_ROWS],
                               &copy.extent.along[GRID_COLUMNS], 1);
    return copy;
}

void close_private_grid(const Grid *grid)
{
    ((void (*)(const int64_t *))grid->blacs.exit)(&grid->context);
}

/* As single-precision numbers, which have one size beside integers of either. */
static void pass(Function function, const Grid *grid, int64_t rank, void *message, int64_t bytes)
{
    typedef void Pass(const int64_t *, int64_t *, int64_t *, void *, int64_t *, int64_t *, int64_t *);
    Coordinates other = coordinates_of(grid, rank);
    int64_t count = bytes / 4, one = 1;

    ((Pass *)function)(&grid->context, &count, &one, message, &count, &other.along[GRID_ROWS],
                       &other.along[GRID_COLUMNS]);
}

void send_to(const Grid *grid, int64_t rank, void *message, int64_t bytes)
{
    pass(grid->blacs.send, grid, rank, message, bytes);
}

void receive_from(const Grid *grid, int64_t rank, void *message, int64_t bytes)
{
    pass(grid->blacs.receive, grid, rank, message, bytes);
}
