/* Marks what the shared library exports. Everything else in it is hidden. */
#ifndef TWINSEAL_EXPORT_H
#define TWINSEAL_EXPORT_H

#define TWINSEAL_EXPORT __attribute__((visibility("default")))

#endif
