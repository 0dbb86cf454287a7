/* Reads a file of JSON value by value. Anything but what is asked for ends the command with a message. */
#ifndef HOIST_JSON_READER_H
#define HOIST_JSON_READER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    const char *path;
    int line, depth;
    bool has_opened; /* a bracket, as the last thing */
    char *key;       /* of the member that comes next */
} JsonReader;

JsonReader open_json(const char *path);
void close_json(JsonReader *r);

/* Whether only blanks are left. */
bool is_at_end(JsonReader *r);

/* After its bracket, as long as these are true, a value of the object or the array comes next. */
void open_bracket(JsonReader *r, char bracket);
bool has_member(JsonReader *r), has_element(JsonReader *r);

bool is_key(const JsonReader *r, const char *key);

/* Times the unit, and rounded. It must not be negative. */
int64_t read_amount(JsonReader *r, int64_t unit);

/* The caller frees it. */
char *read_string(JsonReader *r);

void skip_value(JsonReader *r);

_Noreturn void refuse_json(const JsonReader *r, const char *problem);

#endif
