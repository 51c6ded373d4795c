//! Draws a cat, a dog or a robot in ASCII: the smallest capsmith package.
