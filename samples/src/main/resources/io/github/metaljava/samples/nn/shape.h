#pragma once

// The size of a matrix that is stored row by row. Its twin is the record in Shape.java.
struct Shape {
    uint rows;
    uint columns;
};
