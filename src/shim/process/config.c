#include "config.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "message.h"

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"

static Config settings = {
    .mode = MODE_AUTO, .log_file = {.stream = STDERR_FILENO}, .memory_limit = UINT64_MAX};

/* A copy of the variable without the blanks around it; NULL if nothing is left. */
static char *read_setting(const char *name)
{
    const char *text = secure_getenv(name);
    if (!text)
        return NULL;
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        length--;
    return length > 0 ? strndup(text, length) : NULL;
}

/* Compares with a lower-case word. strcasecmp would follow the program's locale. */
static bool is_word(const char *text, const char *word)
{
    for (; *word; text++, word++)
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *word)
            return false;
    return *text == '\0';
}

static bool parse_switch(const char *text, bool *value)
{
    *value = is_word(text, "1") || is_word(text, "on") || is_word(text, "yes") || is_word(text, "true");
    return *value || is_word(text, "0") || is_word(text, "off") || is_word(text, "no") ||
           is_word(text, "false");
}

static void parse_mode(const char *text)
{
    if (is_word(text, "gpu"))
        settings.mode = MODE_GPU;
    else if (is_word(text, "cpu"))
        settings.mode = MODE_CPU;
    else if (!is_word(text, "auto"))
        say("HOIST_MODE=%.80s is not auto, gpu or cpu; using auto", text);
}

static bool open_output(const char *text, LogFile *file)
{
    const char *const name = is_word(text, "stderr")   ? "/dev/stderr"
                             : is_word(text, "stdout") ? "/dev/stdout"
                                                       : text;
    return open_log_file(name, settings.rank.in_job, file);
}

static const char *why_not_open(void)
{
    return errno == ENXIO ? "nothing reads from it" : strerror(errno);
}

static void parse_log(const char *text)
{
    if (parse_switch(text, &settings.log))
        return;
    if (text[strspn(text, DIGITS)] == '\0')
        say("HOIST_LOG=%.80s is not 0, 1 or the path of a file; not logging", text);
    else if (open_output(text, &settings.log_file))
        settings.log = true;
    else
        say("HOIST_LOG=%.300s is not 0, 1 or the path of a writable file (%s); not logging", text,
            why_not_open());
}

static void parse_verify(const char *text)
{
    if (!parse_switch(text, &settings.verify))
        say("HOIST_VERIFY=%.80s is not 0 or 1; using 0", text);
}

static void parse_report(const char *text)
{
    if (!parse_switch(text, &settings.report))
        say("HOIST_REPORT=%.80s is not 0 or 1; using 0", text);
}

static void parse_json(const char *text)
{
    if (parse_switch(text, &settings.json)) {
        settings.json_file.stream = STDERR_FILENO;
        return;
    }
    settings.json = open_output(text, &settings.json_file);
    if (!settings.json)
        say("HOIST_REPORT_JSON=%.300s is not 0, 1 or the path of a writable file (%s); writing no JSON", text,
            why_not_open());
}

static void parse_blas(const char *text)
{
    bool is_on;

    if (parse_switch(text, &is_on))
        settings.leaves_blas = !is_on;
    else
        say("HOIST_BLAS=%.80s is not 0 or 1; using 1", text);
}

/* log2 of the bytes in a unit such as "", "G", "GB" or "GiB"; -1 for anything else. */
static int unit_shift(const char *unit)
{
    static const char *const names[][3] = {
        {"", "b", "b"}, {"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}};

    for (int i = 0; i < 4; i++)
        if (is_word(unit, names[i][0]) || is_word(unit, names[i][1]) || is_word(unit, names[i][2]))
            return 10 * i;
    return -1;
}

static void parse_memory(const char *text)
{
    char *unit;
    const uint64_t count = strtoull(text, &unit, 10);
    const int shift = unit_shift(unit + strspn(unit, BLANKS));

    if (strspn(text, DIGITS) == 0 || shift < 0 || count > (uint64_t)INT64_MAX >> shift)
        say("HOIST_MEMORY=%.80s is not a whole number with K, M or G, such as 8G; using no limit", text);
    else
        settings.memory_limit = count << shift;
}

/* Commas or blanks lie between the numbers. */
static void parse_devices(const char *text)
{
    Devices devices = {0};
    const char *rest = text;

    for (size_t digits; (digits = strspn(rest, DIGITS)) > 0 && digits < 4 && devices.count < MOST_DEVICES;) {
        devices.cards[devices.count++] = (int)strtol(rest, NULL, 10);
        rest += digits + strspn(rest + digits, "," BLANKS);
    }
    if (*rest)
        say("HOIST_DEVICES=%.80s is not a list of up to %d card numbers, such as 0,1; using one card", text,
            MOST_DEVICES);
    else
        settings.devices = devices;
}

const char *kernel_name(BatchKernel kernel)
{
    static const char *const names[KERNELS] = {"auto", "registers", "blocked", "shared", "global"};
    return names[kernel];
}

static void parse_batch_kernel(const char *text)
{
    for (BatchKernel kernel = 0; kernel < KERNELS; kernel++)
        if (is_word(text, kernel_name(kernel))) {
            settings.batch_kernel = kernel;
            return;
        }
    say("HOIST_BATCH_KERNEL=%.80s is not auto, registers, blocked, shared or global; using auto", text);
}

static void parse_setting(const char *name, void (*parse)(const char *text))
{
    char *text = read_setting(name);
    if (text)
        parse(text);
    free(text);
}

static void read_settings(void)
{
    settings.rank = read_rank();
    parse_setting("HOIST_MODE", parse_mode);
    parse_setting("HOIST_BLAS", parse_blas);
    parse_setting("HOIST_LOG", parse_log);
    parse_setting("HOIST_REPORT", parse_report);
    parse_setting("HOIST_REPORT_JSON", parse_json);
    parse_setting("HOIST_VERIFY", parse_verify);
    parse_setting("HOIST_MEMORY", parse_memory);
    parse_setting("HOIST_DEVICES", parse_devices);
    parse_setting("HOIST_BATCH_KERNEL", parse_batch_kernel);
    settings.module = read_setting("HOIST_TEST_MODULE");
    settings.machine = read_setting("HOIST_TEST_MACHINE");
}

const Config *config(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool is_read; /* saves each small call a few nanoseconds */

    if (!atomic_load_explicit(&is_read, memory_order_acquire)) {
        pthread_once(&once, read_settings);
        is_read = true;
    }
    return &settings;
}
