/* A program that the worker serves. */
#ifndef HOIST_CLIENT_H
#define HOIST_CLIENT_H

#include "contract/greeting.h"
#include "contract/module.h"

typedef struct Client Client;

/* Sends the greeting, and with a welcome the program's shared memory. NULL if it is not served, and then the
 * socket is closed. */
Client *admit(int socket, const Backend *backend, const Greeting *greeting);

/* Once it has closed its end. Its calls are abandoned, and its threads then free all that it had. */
void dismiss(Client *client);

/* Those that have been dismissed count until then. */
int count_clients(void);

#endif
