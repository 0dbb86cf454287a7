/* hoist-worker: the process that has CUDA. The shim starts it, with one socket and with all signals blocked.
 * They stay so, because what a terminal or a scheduler sends is meant for the programs. It ends with its last
 * client. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include "cards.h"
#include "client.h"

enum { NO_LISTENER = -1, NAME_IN_USE = -2, SECONDS_TO_END = 5 };

static Greeting greeting;
static const Backend *backend;
static int watched, connected;

static bool read_charter(Charter *charter)
{
    return recv(STARTERS_SOCKET, charter, sizeof *charter, MSG_DONTWAIT | MSG_TRUNC) == sizeof *charter &&
           charter->protocol == PROTOCOL && charter->named.count >= 0 && charter->named.count <= MOST_DEVICES;
}

/* The kernel keeps it to its cgroup's CPUs. */
static void leave_starter(void)
{
    cpu_set_t all[8];

    setsid();
    memset(all, 0xff, sizeof all);
    sched_setaffinity(0, sizeof all, all);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        open("/dev/null", O_RDWR);
}

/* It takes the name before CUDA starts, so that the programs that come meanwhile wait for this worker. */
static int listen_at(const struct sockaddr_un *name)
{
    if (name->sun_family != AF_UNIX || name->sun_path[0] != '\0')
        return NO_LISTENER;

    const int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return NO_LISTENER;
    return bind(listener, (const struct sockaddr *)name, sizeof *name) == 0 &&
                   listen(listener, SOMAXCONN) == 0
               ? listener
               : NAME_IN_USE;
}

/* The module's first call reports any error. */
static void *initialize_driver(void *address)
{
    int (*initialize)(unsigned flags);

    *(void **)&initialize = address;
    initialize(0);
    return NULL;
}

/* Without a driver, loading cuBLAS would only waste time and memory. It takes half as long as the driver's
 * start. */
static void *load_beside_driver(const char *path)
{
    void *const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
    void *const initialize = driver ? dlsym(driver, "cuInit") : NULL;
    pthread_t thread;

    if (!initialize)
        return NULL;
    const bool has_thread = create_thread(&thread, "hoist-driver", initialize_driver, initialize);
    void *const module = dlopen(path, RTLD_NOW | RTLD_LOCAL);

    if (has_thread)
        pthread_join(thread, NULL);
    return module;
}

static void open_module(const char *own_path)
{
    const char *const stand_in = secure_getenv("HOIST_TEST_MODULE");
    const bool is_real = !stand_in || !*stand_in;
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%.*s%s", is_real ? (int)(basename(own_path) - own_path) : 0, own_path,
             is_real ? MODULE_FILE : stand_in);
    snprintf(greeting.module, sizeof greeting.module, "%.500s", path);
    void *const module = is_real ? load_beside_driver(path) : dlopen(path, RTLD_NOW | RTLD_LOCAL);
    backend = module ? dlsym(module, BACKEND_TABLE_NAME) : NULL;
    if (!backend)
        snprintf(greeting.trouble, sizeof greeting.trouble, "%s", dlerror());
}

static Reception start(const char *own_path, const Charter *charter)
{
    open_module(own_path);
    if (!backend)
        return NO_MODULE;
    choose_cards(backend, charter, &greeting);
    if (greeting.cards.usable == 0)
        return NO_CARD;
    if (!backend->start(&greeting.cards.devices, charter->memory_limit, &greeting.layout)) {
        snprintf(greeting.trouble, sizeof greeting.trouble, "the worker cannot start a thread");
        return CANNOT_SERVE;
    }
    if (charter->warms_up)
        backend->warm_up();
    return WELCOME;
}

/* Whatever a client sends means nothing, so only its end is watched for. */
static void take_in(int socket)
{
    Client *const client = admit(socket, backend, &greeting);

    if (!client)
        return;
    if (epoll_ctl(watched, EPOLL_CTL_ADD, socket,
                  &(struct epoll_event){EPOLLRDHUP | EPOLLONESHOT, {client}}) == 0)
        connected++;
    else
        dismiss(client);
}

static void accept_all(int listener)
{
    struct ucred peer;

    for (int socket; (socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;)
        if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
            peer.uid == geteuid())
            take_in(socket);
        else
            close(socket);
}

/* A listener that has run out of descriptors lets go of its name, and newcomers start another worker. */
static void serve(int listener)
{
    struct epoll_event event = {EPOLLIN, {NULL}};

    watched = epoll_create1(EPOLL_CLOEXEC);
    epoll_ctl(watched, EPOLL_CTL_ADD, listener, &event);
    take_in(STARTERS_SOCKET);
    for (accept_all(listener); connected > 0;) {
        if (epoll_wait(watched, &event, 1, -1) < 1)
            continue;
        if (event.data.ptr) {
            dismiss(event.data.ptr);
            connected--;
        }
        accept_all(listener);
        if (listener >= 0 && errno != EAGAIN) {
            close(listener);
            listener = NO_LISTENER;
        }
    }
    if (listener >= 0)
        close(listener);
}

/* Profilers and sanitizers write their results at the exit. */
static _Noreturn void end(void)
{
    sigset_t timer;

    sigemptyset(&timer);
    sigaddset(&timer, SIGALRM);
    signal(SIGALRM, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &timer, NULL);
    alarm(SECONDS_TO_END);
    while (count_clients() > 0)
        usleep(1000);
    if (greeting.reception == WELCOME)
        backend->stop();
    exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    Charter charter;

    if (argc != 1 || !read_charter(&charter)) {
        fputs("hoist-worker is started by the libhoist.so of its own version.\n", stderr);
        return EXIT_FAILURE;
    }
    leave_starter();

    const int listener = listen_at(&charter.name);
    greeting.pid = getpid();
    greeting.reception = listener == NAME_IN_USE ? NAME_IS_TAKEN : start(argv[0], &charter);
    /* Paths may be relative until here. From now on it keeps no directory busy. */
    if (chdir("/") != 0)
        errno = 0;
    serve(listener);
    end();
}
