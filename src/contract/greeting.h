/* The two messages on a worker's socket. After them, it only shows each side that the other has ended. */
#ifndef HOIST_GREETING_H
#define HOIST_GREETING_H

#include <sys/un.h>

#include "channel.h"

#define WORKER_FILE "hoist-worker"

enum { STARTERS_SOCKET = 3, MOST_CARDS = 64 };

/* From the program that starts a worker. */
typedef struct {
    int protocol;
    struct sockaddr_un name; /* abstract. Without a family, the worker has no other client. */
    Devices named;           /* by HOIST_DEVICES */
    int64_t turn;            /* which of the usable cards it takes otherwise */
    uint64_t memory_limit;
    int warms_up; /* no bool, as any bytes may arrive */
} Charter;

typedef enum {
    WELCOME, /* the shared memory's descriptor comes with it */
    NAME_IS_TAKEN,
    NO_MODULE,
    NO_CARD,
    CANNOT_SERVE
} Reception;

/* To each program that connects. */
typedef struct {
    Reception reception;
    int pid;
    Layout layout;
    ChosenCards cards;
    int turns;           /* the workers that the ranks of a node go to in turn */
    char module[512];    /* its path */
    char trouble[512];   /* why it is no welcome */
    char complaint[256]; /* about HOIST_DEVICES */
    int card_count;
    struct {
        CardFacts facts;
        char refusal[64]; /* why hoist leaves it alone */
    } survey[MOST_CARDS];
} Greeting;

#endif
