/* Finds the process's worker, or starts it. All of this is for a thread with a table of descriptors of its
 * own.
 */
#ifndef HOIST_MEETING_H
#define HOIST_MEETING_H

#include "contract/greeting.h"
#include "identity.h"
#include "spawn.h"

typedef struct {
    Surroundings surroundings;
    bool is_early; /* no call waits for it, so a new worker may get ready for one */
    int socket;
    Board *board;    /* NULL if it was no welcome */
    Spawn spawns[2]; /* of the worker that counts the cards, and of this rank's if that is another */
} Meeting;

/* Whatever happens, the greeting tells it. directory has the worker's file. It leaves the thread no
 * descriptor but the socket. */
void meet_worker(const char *directory, Meeting *meeting, Greeting *greeting);

/* True once the worker has closed its end. Otherwise it has sent its byte, or there was nothing to wait for.
 */
bool has_hung_up(const Meeting *meeting, bool waits);

/* Closes the socket, and unmaps the board. */
void leave_worker(Meeting *meeting, Layout layout);

/* After that. It waits for a worker that is not an orphan. */
void end_meeting(Meeting *meeting);

#endif
