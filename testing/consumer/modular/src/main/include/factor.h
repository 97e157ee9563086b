#if SCALED && __METAL_VERSION__ == 300
constant int factor = SCALE;
#endif
