/* The exported symbols of every distributed routine. */
#include "grammar.h"
#include "intercept.h"
#include "routines/numbers.h"
#include "shim/abi/intercept.h"

#define PRECISION(interface, own, P, type, hermitian, name, items)                                           \
    static void call_##own(Function function, const Given *given)                                            \
    {                                                                                                        \
        FORWARD_ITEMS(P, items, function);                                                                   \
    }                                                                                                        \
    static GridRoutine routine_##own = {"p" #own,                                                            \
                                        SERIAL_##name,                                                       \
                                        type,                                                                \
                                        hermitian,                                                           \
                                        items_of_##name,                                                     \
                                        sizeof items_of_##name / sizeof(Item),                               \
                                        call_##own,                                                          \
                                        .symbol = {"p" #own "_", .is_exact = true}};                         \
    EXPORT void interposed_p##own##_(PARAMETERS(P, items));                                                  \
    void interposed_p##own##_(PARAMETERS(P, items))                                                          \
    {                                                                                                        \
        intercept_on_grid(&routine_##own, (const Given[]){EACH(ITEM_GIVEN, P, items)},                       \
                          __builtin_return_address(0));                                                      \
    }                                                                                                        \
    INTERPOSE(p##own##_);

#define DISTRIBUTED(name, precisions, serial, items)                                                         \
    enum { SERIAL_##name = ROUTINE_##serial };                                                               \
    static const Item items_of_##name[] = {EACH(ITEM_ENTRY, , items)};                                       \
    EACH_PRECISION(name, precisions, , , items, )

#include "routines.def"

#undef PRECISION
#undef DISTRIBUTED
#define PRECISION(interface, own, ...) &routine_##own,
#define DISTRIBUTED(name, precisions, serial, items) EACH_PRECISION(name, precisions, , , items, )

GridRoutine *const grid_routines[] = {
#include "routines.def"
    NULL};
