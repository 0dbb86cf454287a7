/* What the file of a program or a library holds of LAPACK and BLAS. */
#ifndef HOIST_FILE_CONTENTS_H
#define HOIST_FILE_CONTENTS_H

#include "installed.h"

typedef struct {
    bool is_readable, is_script, is_elf, is_native, is_dynamic, is_wrapped;
    bool calls, defines, defines_blas; /* a routine of hoist's, by its symbols. The second is for LAPACK's. */
    bool has_messages;                 /* the names that LAPACK gives to XERBLA, which survive strip */
    unsigned vendors;                  /* a bit for each whose function it defines */
    char interpreter[256];             /* of a script */
} Contents;

/* The routines that hoist does not have, under their plain names, in trees for tsearch. */
typedef struct {
    void *imported; /* by files that are no LAPACK or BLAS */
    void *defined;  /* by those that are */
    void *of_blas;
} OtherRoutines;

/* It adds to others, unless that is NULL. */
Contents read_file(const char *path, Shim shim, bool is_program, OtherRoutines *others);

/* Those of LAPACK that are imported, with commas between them. The caller frees the text. */
char *list_imports(const OtherRoutines *others);

#endif
