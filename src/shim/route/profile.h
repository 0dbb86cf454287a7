/* A machine's measured times, and the text that holds them. docs/tuning.md has the format. */
#ifndef HOIST_PROFILE_H
#define HOIST_PROFILE_H

#include <stdio.h>

#include "routines/request.h"

enum { MOST_SAMPLES = 24, PRECISIONS = COMPLEX128 + 1 };

/* In microseconds. */
typedef struct {
    int64_t n, one_thread, all_threads, gpu;
} Sample;

/* By ascending order. It has at least one. */
typedef struct {
    int count;
    Sample samples[MOST_SAMPLES];
} Curve;

typedef struct {
    char card[CARD_NAME_BYTES], lapack[16];
    int64_t threads;
    Curve curves[FAMILIES][PRECISIONS];
} Profile;

/* The real name of the routine that is measured for it. */
const char *family_name(Family family);

/* The user's own file; NULL if there is no home. The caller frees it. */
char *profile_path(void);

/* Returns NULL, or what is wrong, and then the number of the line. It overwrites the text. */
const char *parse_profile(char *text, Profile *profile, int *line);

void print_profile(const Profile *profile, FILE *file);

/* Names that differ only in letter case and blanks are the same. */
bool is_same_name(const char *one, const char *other);

#endif
