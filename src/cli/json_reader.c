#include "json_reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

enum { MOST_DEPTH = 64, LONGEST_TEXT = 8192, LONGEST_WORD = 64 };

void refuse_json(const JsonReader *r, const char *problem)
{
    if (ferror(r->file))
        stop(EXIT_FAILURE, "cannot read %s: %s", r->path, strerror(errno));
    stop(EXIT_FAILURE, "%s, line %d, is not from a report of hoist's: %s", r->path, r->line,
         feof(r->file) ? "it ends too early" : problem);
}

JsonReader open_json(const char *path)
{
    FILE *const file = fopen(path, "r");

    if (!file)
        stop(EXIT_FAILURE, "cannot read %s: %s", path, strerror(errno));
    return (JsonReader){file, path, .line = 1};
}

void close_json(JsonReader *r)
{
    fclose(r->file);
    free(r->key);
}

static bool is_among(int c, const char *characters)
{
    return c > 0 && strchr(characters, c);
}

/* Some editors begin a file with a byte order mark. */
static int peek(JsonReader *r)
{
    int c;

    while (is_among(c = getc(r->file), r->depth ? " \t\r\n" : " \t\r\n\xef\xbb\xbf"))
        r->line += c == '\n';
    return c == EOF ? c : ungetc(c, r->file);
}

static bool accept(JsonReader *r, char c)
{
    return peek(r) == c && getc(r->file);
}

bool is_at_end(JsonReader *r)
{
    return peek(r) == EOF && !ferror(r->file);
}

void open_bracket(JsonReader *r, char bracket)
{
    if (!accept(r, bracket))
        refuse_json(r, bracket == '{' ? "an object is missing" : "an array is missing");
    if (++r->depth > MOST_DEPTH)
        refuse_json(r, "it is nested too deeply");
    r->has_opened = true;
}

static bool continues(JsonReader *r, char bracket)
{
    const bool is_first = r->has_opened;

    r->has_opened = false;
    if (accept(r, bracket)) {
        r->depth--;
        return false;
    }
    if (!is_first && !accept(r, ','))
        refuse_json(r, "a comma is missing");
    return true;
}

bool has_element(JsonReader *r)
{
    return continues(r, ']');
}

bool has_member(JsonReader *r)
{
    if (!continues(r, '}'))
        return false;
    free(r->key);
    r->key = read_string(r);
    if (!accept(r, ':'))
        refuse_json(r, "a colon is missing");
    return true;
}

bool is_key(const JsonReader *r, const char *key)
{
    return strcmp(r->key, key) == 0;
}

/* A number, true, false or null. */
static void read_word(JsonReader *r, char word[LONGEST_WORD])
{
    peek(r);
    if (fscanf(r->file, "%63[0-9a-zE.+-]", word) != 1)
        refuse_json(r, "a value is missing");
}

int64_t read_amount(JsonReader *r, int64_t unit)
{
    char word[LONGEST_WORD], *end;

    read_word(r, word);
    const double amount = strtod(word, &end) * (double)unit;
    if (*end || !(amount >= 0 && amount <= 0x1p63))
        refuse_json(r, "a number is negative, too large, or no number");
    return amount < 0x1p63 ? (int64_t)(amount + 0.5) : INT64_MAX;
}

/* hoist escapes only ASCII, and any other character becomes a question mark. */
static int read_escape(JsonReader *r)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const int c = getc(r->file);
    char digits[5];

    if (is_among(c, letters))
        return meanings[strchr(letters, c) - letters];
    if (c != 'u' || fscanf(r->file, "%4[0-9a-fA-F]", digits) != 1)
        refuse_json(r, "a backslash has no meaning");
    const long code = strtol(digits, NULL, 16);
    return code > 0 && code < 128 ? (int)code : '?';
}

char *read_string(JsonReader *r)
{
    char text[LONGEST_TEXT];
    int length = 0;

    if (!accept(r, '"'))
        refuse_json(r, "a string is missing");
    for (int c; (c = getc(r->file)) != '"'; length++) {
        if (c < ' ' || length == LONGEST_TEXT)
            refuse_json(r, "a string does not end");
        text[length] = (char)(c == '\\' ? read_escape(r) : c);
    }
    return formatted("%.*s", length, text);
}

void skip_value(JsonReader *r) // NOLINT(misc-no-recursion): up to MOST_DEPTH
{
    const int c = peek(r);
    char word[LONGEST_WORD];

    if (c == '{' || c == '[')
        for (open_bracket(r, (char)c); c == '{' ? has_member(r) : has_element(r);)
            skip_value(r);
    else if (c == '"')
        free(read_string(r));
    else
        read_word(r, word);
}
