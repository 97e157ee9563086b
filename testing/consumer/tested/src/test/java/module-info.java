open module example.test {
    requires io.github.metaljava.junit;
}
