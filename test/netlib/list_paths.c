/* Usage: netlib-paths. Prints the precision, netlib's path and the name of each routine that a path is known
 * to call. */
#include <stdio.h>

#include "support/call.h"

int main(void)
{
    for (Routine routine = 0; routine < ROUTINES; routine++)
        for (Precision precision = 0;
             precision < PRECISIONS && record_of(routine)->netlib && exists_in(routine, precision);
             precision++)
            for (int symmetric = 0; symmetric <= (is_complex(precision) && has(routine, COMPLEX_SYMMETRIC));
                 symmetric++) {
                const Record *record = record_of(routine);
                const bool has_other_path = is_complex(precision) && !symmetric && record->hermitian_netlib;

                printf("%c %s %s\n", PRECISION_LETTERS[precision],
                       has_other_path ? record->hermitian_netlib : record->netlib,
                       name_of((Shape){routine, precision, .symmetric = symmetric}).text);
            }
    return 0;
}
