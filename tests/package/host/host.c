/* Uses the system's OpenSSL and twinseal in turn, from the two modules that the arguments name or,
 * with none, from itself. A thread that has used twinseal outlives the module. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(readability-identifier-naming) */

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool (*call_openssl)(void);
static bool (*call_twinseal)(void);
static pthread_barrier_t step;

static void require(bool holds, const char* what) {
  if (holds) return;
  printf("failed: %s\n", what);
  (void)fflush(stdout);
  _Exit(1);
}

/* Whether `module` has the function. */
static bool find(void* module, const char* name, bool (**function)(void)) {
  void* address = dlsym(module, name);
  if (address != NULL) *(void**)function = address;
  return address != NULL;
}

static void* outlive_module(void* unused) {
  require(call_twinseal(), "twinseal, in a thread");
  pthread_barrier_wait(&step);
  pthread_barrier_wait(&step);
  return unused;
}

static void at_exit(void) { require(call_openssl(), "OpenSSL, at exit"); }

int main(int argc, char** argv) {
  void* twinseal_module = NULL;
  for (int i = 1; i <= 2; ++i) {
    void* module = dlopen(i < argc ? argv[i] : NULL, RTLD_NOW | RTLD_GLOBAL);
    require(module != NULL, dlerror());
    find(module, "use_openssl", &call_openssl);
    if (find(module, "round_trip", &call_twinseal)) twinseal_module = module;
  }
  require(call_openssl != NULL && call_twinseal != NULL, "finding both functions");

  require(call_openssl(), "OpenSSL, first");
  require(atexit(at_exit) == 0, "atexit");

  pthread_t thread;
  pthread_barrier_init(&step, NULL, 2);
  require(pthread_create(&thread, NULL, outlive_module, NULL) == 0, "starting a thread");
  pthread_barrier_wait(&step);
  require(dlclose(twinseal_module) == 0, "dlclose");
  pthread_barrier_wait(&step);
  pthread_join(thread, NULL);

  require(call_openssl(), "OpenSSL, after twinseal");
  return 0;
}
