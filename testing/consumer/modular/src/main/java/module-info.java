module example {
    requires io.github.metaljava;
}
