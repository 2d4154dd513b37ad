// Preloaded into the program to stand in for a cluster. With MOCK_FLOCK_ERRNO every lock fails with that
// error, and with MOCK_ROOT the control groups' files are read from under that folder.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int flock(int file, int operation) {
  const char* error = getenv("MOCK_FLOCK_ERRNO");
  if (error == NULL) return ((int (*)(int, int))dlsym(RTLD_NEXT, "flock"))(file, operation);
  errno = atoi(error);
  return -1;
}

FILE* fopen64(const char* path, const char* mode) {
  const char* root = getenv("MOCK_ROOT");
  char moved[4096];
  if (root != NULL && (strcmp(path, "/proc/self/cgroup") == 0 || strstr(path, "/sys/fs/cgroup") == path)) {
    snprintf(moved, sizeof moved, "%s%s", root, path);
    path = moved;
  }
  return ((FILE * (*)(const char*, const char*)) dlsym(RTLD_NEXT, "fopen64"))(path, mode);
}

FILE* fopen(const char* path, const char* mode) { return fopen64(path, mode); }
