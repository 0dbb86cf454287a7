/* A machine's measured times, and the text that holds them. docs/tuning.md has the format. */
#ifndef HOIST_PROFILE_H
#define HOIST_PROFILE_H

#include <stdio.h>

#include "contract/cards.h"
#include "description/cost.h"
#include "routines/numbers.h"

enum {
    MOST_SAMPLES = 24,
    PRECISIONS = COMPLEX128 + 1,
    MOST_CURVES = ROUTINES * PRECISIONS < 255 ? ROUTINES * PRECISIONS : 255
};

/* In microseconds. */
typedef struct {
    int64_t n, one_thread, all_threads, gpu;
    Cost counted; /* for that call */
} Sample;

typedef struct {
    RoutineNumber routine;
    Type type;
    int count;
    Sample samples[MOST_SAMPLES]; /* by ascending order */
} Curve;

typedef struct {
    char card[CARD_NAME_BYTES], lapack[16];
    int64_t threads;
    int count;
    uint8_t numbers[ROUTINES][PRECISIONS]; /* of the curves, from 1; 0 if there is none */
    Curve curves[MOST_CURVES];
} Profile;

/* NULL if the profile has none for this cost. */
const Curve *curve_for(const Profile *profile, Cost cost);

/* It is added if it is missing. */
Curve *curve_in(Profile *profile, RoutineNumber routine, Type type);

/* The user's own file; NULL if there is no home. The caller frees it. */
char *profile_path(void);

/* Returns NULL, or what is wrong, and then the number of the line. It overwrites the text. */
const char *parse_profile(char *text, Profile *profile, int *line);

void print_profile(const Profile *profile, FILE *file);

/* Names that differ only in letter case and blanks are the same. */
bool is_same_name(const char *one, const char *other);

#endif
