/* Marks what the shared library exports. Everything else in it is hidden. */
#ifndef TWINSEAL_EXPORT_H
#define TWINSEAL_EXPORT_H

#define TWINSEAL_EXPORT __attribute__((visibility("default")))

/* The same for a C function, and ignoring its result draws a warning. */
#define TWINSEAL_CHECKED __attribute__((warn_unused_result)) TWINSEAL_EXPORT

#endif
