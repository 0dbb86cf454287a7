/* The reports that HOIST_REPORT_JSON has written. */
#ifndef HOIST_REPORT_READER_H
#define HOIST_REPORT_READER_H

#include "shim/report/summary.h"

/* Adds all that the file holds, which may be none. If it is no report, the command ends with a message. */
void add_reports(Summary *s, const char *path);

#endif
