#error The build must exclude this file.
