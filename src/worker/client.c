/* Each client has a thread, which starts another for each channel that it uses. */
#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "check.h"

typedef struct {
    Client *client;
    int number;
    Port *port;
    unsigned answered;
    pthread_t thread;
    bool has_thread;
} Server;

struct Client {
    const Backend *backend;
    Layout layout;
    int socket;
    Board *board;
    pthread_mutex_t dismissal;
    atomic_bool has_ended;
    Server servers[MOST_CHANNELS];
};

static atomic_int clients;

static Channel *channel_of(const Server *server)
{
    return &server->client->board->channels[server->number];
}

static Result solve(Server *server, const Task *task)
{
    const Client *const client = server->client;

    if (!server->port)
        server->port = client->backend->open_port(
            channel_of(server), (char *)client->board + slots_offset(client->layout, server->number),
            slot_count(client->layout, server->number), &client->has_ended);
    return server->port ? client->backend->solve(server->port, task)
                        : failure(DEVICE_ERROR, "the host is out of memory");
}

/* Returns for how long to poll for the next task. After an error that stays, the answer is the worker's end,
 * so that the next call finds a new one. */
static int64_t answer(Server *server)
{
    Channel *const channel = channel_of(server);
    const Layout layout = server->client->layout;
    Task sent, task;

    server->answered = channel->asked;
    memcpy(&sent, &channel->task, sizeof sent);
    atomic_signal_fence(memory_order_seq_cst); /* so that no field is read from the channel again */

    const Outcome verdict = check_task(&sent, &task);
    const Result result = verdict == SOLVED ? solve(server, &task) : (Result){.outcome = verdict};
    channel->result = result;
    if ((result.outcome == DEVICE_ERROR || result.outcome == HALF_WRITTEN) &&
        server->client->backend->is_broken())
        _exit(EXIT_FAILURE);
    channel->answered = server->answered;
    ring(&channel->to_caller, 1);
    return !task.terms.may_poll ? 0 : result.had_company ? layout.short_poll : layout.long_poll;
}

static void *run_server(void *argument)
{
    Server *const server = argument;
    Bell *const bell = &channel_of(server)->to_worker;
    int64_t polls_until = 0;

    for (unsigned seen = bell->rings; !server->client->has_ended; seen = bell->rings)
        if (channel_of(server)->asked != server->answered) {
            const int64_t patience = answer(server);
            polls_until = now() + patience;
        } else if (!poll_until_ring(bell, seen, polls_until)) {
            sleep_until_ring(bell, seen, 0);
        }
    return NULL;
}

/* If no thread can be started, the client's own takes the task. */
static void attend(Server *server)
{
    if (server->has_thread || channel_of(server)->asked == server->answered)
        return;
    server->has_thread = create_thread(&server->thread, "hoist-call", run_server, server);
    channel_of(server)->has_thread = server->has_thread;
    if (!server->has_thread)
        answer(server);
}

static void release(Client *client)
{
    if (client->board)
        munmap(client->board, shared_bytes(client->layout));
    close(client->socket);
    free(client);
    clients--;
}

static void *run_client(void *argument)
{
    Client *const client = argument;
    Server *const end = client->servers + channel_count(client->layout);
    Bell *const bell = &client->board->to_worker;

    for (unsigned seen = bell->rings; !client->has_ended; seen = bell->rings) {
        if (atomic_exchange(&client->board->is_leaving, false))
            send(client->socket, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
        for (Server *server = client->servers; server < end; server++)
            attend(server);
        sleep_until_ring(bell, seen, 0);
    }
    for (Server *server = client->servers; server < end; server++) {
        if (server->has_thread)
            pthread_join(server->thread, NULL);
        if (server->port)
            client->backend->close_port(server->port);
    }
    pthread_mutex_lock(&client->dismissal);
    pthread_mutex_unlock(&client->dismissal);
    release(client);
    return NULL;
}

/* The seals keep a program from taking pages away under the worker. Returns the descriptor, or -1. */
static int share_memory(Client *client)
{
    const size_t bytes = shared_bytes(client->layout);
    const int file = memfd_create("hoist", MFD_CLOEXEC | MFD_ALLOW_SEALING);

    if (file < 0)
        return -1;
    void *const memory = ftruncate(file, (off_t)bytes) == 0 &&
                                 fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0
                             ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                             : MAP_FAILED;
    if (memory == MAP_FAILED) {
        close(file);
        return -1;
    }
    client->board = memory;
    client->board->is_first = clients == 1;
    return file;
}

/* The descriptor may be -1. */
static void send_greeting(int socket, const Greeting *greeting, int memory)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof memory)] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){(void *)greeting, sizeof *greeting}, .msg_iovlen = 1};

    if (memory >= 0) {
        message.msg_control = control;
        message.msg_controllen = sizeof control;
        *CMSG_FIRSTHDR(&message) =
            (struct cmsghdr){CMSG_LEN(sizeof memory), SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), &memory, sizeof memory);
    }
    sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
}

static void refuse(int socket, int error)
{
    static Greeting refusal = {.reception = CANNOT_SERVE};

    snprintf(refusal.trouble, sizeof refusal.trouble,
             "the worker has no shared memory or no thread for it: %s", strerror(error));
    send_greeting(socket, &refusal, -1);
}

Client *admit(int socket, const Backend *backend, const Greeting *greeting)
{
    Client *const client = greeting->reception == WELCOME ? malloc(sizeof *client) : NULL;

    if (!client) {
        greeting->reception == WELCOME ? refuse(socket, ENOMEM) : send_greeting(socket, greeting, -1);
        close(socket);
        return NULL;
    }
    clients++;
    *client = (Client){backend, greeting->layout, socket, .dismissal = PTHREAD_MUTEX_INITIALIZER};
    for (int i = 0; i < MOST_CHANNELS; i++)
        client->servers[i] = (Server){client, .number = i};

    const int memory = share_memory(client);
    const bool is_served = memory >= 0 && start_thread("hoist-client", run_client, client);
    is_served ? send_greeting(socket, greeting, memory) : refuse(socket, errno);
    if (memory >= 0)
        close(memory);
    if (is_served)
        return client;
    release(client);
    return NULL;
}

/* The count of sleepers may have been overwritten. */
static void rouse(Bell *bell)
{
    bell->sleepers = 1 << 20;
    ring(bell, EVERYONE);
}

void dismiss(Client *client)
{
    pthread_mutex_lock(&client->dismissal);
    client->has_ended = true;
    for (int i = 0; i < channel_count(client->layout); i++)
        rouse(&client->board->channels[i].to_worker);
    rouse(&client->board->to_worker);
    pthread_mutex_unlock(&client->dismissal);
}

int count_clients(void)
{
    return clients;
}
