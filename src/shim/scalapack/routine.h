/* What a line of routines.def becomes. */
#ifndef HOIST_SCALAPACK_ROUTINE_H
#define HOIST_SCALAPACK_ROUTINE_H

#include "description/description.h"
#include "shim/loader/forward.h"
#include "shim/report/report.h"

/* grammar.h explains them. */
typedef enum {
    ROLE_ORDER,
    ROLE_SAME,
    ROLE_JOB,
    ROLE_MATRIX,
    ROLE_EVERYWHERE,
    ROLE_PIVOTS,
    ROLE_BY_COLUMNS,
    ROLE_OFF_DIAGONAL,
    ROLE_WORK,
    ROLE_FLEXIBLE_WORK,
    ROLE_UNUSED,
    ROLE_FOUND,
    ROLE_VECTORS_FOUND,
    ROLE_IFAIL,
    ROLE_ICLUSTR,
    ROLE_GAP,
    ROLE_SCALE,
    ROLE_INFO
} Role;

typedef struct {
    char name[ARGUMENT_NAME_BYTES];
    Role role;
    Elements elements; /* of a workspace */
} Item;

/* The arguments of one item. They are NULL if this precision lacks it. */
enum { ARRAY_AT, LENGTH_AT = 1, ROW_AT = 1, COLUMN_AT, DESCRIPTOR_AT, MOST_IN_ITEM };

typedef struct {
    void *at[MOST_IN_ITEM];
} Given;

/* A routine in one precision. */
typedef struct {
    const char *name;
    int number; /* of the serial routine */
    Type type;
    bool hermitian;
    const Item *items;
    int count;
    void (*call)(Function function, const Given *given);
    Symbol symbol;
} GridRoutine;

/* It ends with NULL. A Hermitian routine comes before its symmetric one. */
extern GridRoutine *const grid_routines[];

/* The places in a descriptor. */
enum { DTYPE_, CTXT_, M_, N_, MB_, NB_, RSRC_, CSRC_, LLD_, DLEN_ };

/* PBLAS also takes a second type of descriptor, which has the sizes of the first block before MB. */
enum { BLOCK_CYCLIC = 1, WITH_FIRST_BLOCK = 2 };

/* The index of the first such item, or -1. */
static inline int item_of_role(const GridRoutine *routine, Role role)
{
    for (int i = 0; i < routine->count; i++)
        if (routine->items[i].role == role)
            return i;
    return -1;
}

static inline bool is_pblas(const GridRoutine *routine)
{
    return routine->items[routine->count - 1].role != ROLE_INFO;
}

#endif
