#include "catalogue.h"

#include <stdio.h>

#define ROUTINE(name, ...) extern const Description name##_description;
#include "routines.def"
#undef ROUTINE

Variant variant_of(RoutineNumber number, Type type)
{
    static const Description *const descriptions[ROUTINES] = {
#define ROUTINE(name, ...) &name##_description,
#include "routines.def"
#undef ROUTINE
    };
    return (Variant){(int)number, descriptions[number], type, true};
}

void spell_variant(Variant routine, const char *suffix, char *name, size_t room)
{
    const Description *d = routine.description;
    snprintf(name, room, "%c%s%s", "sdcz"[routine.type],
             is_complex(routine.type) && routine.hermitian ? d->complex_name : d->name, suffix);
}

void sketch_measured_call(Variant routine, int64_t n, Request *request, int64_t values[MOST_ARGUMENTS])
{
    const Option sizes[] = {{"m", n},           {"n", n},    {"k", n},     {"l", n / 2},
                            {"nb", min(n, 64)}, {"nrhs", 1}, {"alpha", 1}, {"anorm", 1},
                            {"ihi", n},         {"mm", n},   {"", 0}};
    sketch(routine, sizes, request, values);
}

Cost measured_cost(RoutineNumber number, Type type, int64_t n)
{
    const Variant routine = variant_of(number, type);
    int64_t values[MOST_ARGUMENTS];
    Request request;

    sketch_measured_call(routine, n, &request, values);
    return routine.description->cost(&request.problem);
}

bool has_curve(RoutineNumber number)
{
    return measured_cost(number, REAL64, 1).curve == (int)number;
}
