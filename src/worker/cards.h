/* Which cards the worker uses. */
#ifndef HOIST_WORKER_CARDS_H
#define HOIST_WORKER_CARDS_H

#include "contract/greeting.h"
#include "contract/module.h"

/* Those that the charter names, or else one of those that are like the first usable one. It sets all that the
 * greeting says of cards. */
void choose_cards(const Backend *backend, const Charter *charter, Greeting *greeting);

#endif
