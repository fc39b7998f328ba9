# Checks of the two built programs, for tests/windows and tests/release. Each takes the command that starts a program,
# and writes in the current folder.

# A hut, 4 m square and 3 m high, on 20 m of ground.
write_hut() {
    printf 'v %s\n' {-2,2}\ {0,3}\ {-2,2} {-10,10}\ 0\ {-10,10}
    printf 'f %s\n' '1 2 4 3' '5 7 8 6' '1 3 7 5' '2 6 8 4' '3 4 8 7' '9 10 12 11'
}

# In a gale, drops hit the hut's roof and its windward wall, and none gets inside.
check_shelter() {
    write_hut >hut.obj
    "$@" simulate hut.obj --seconds 2 --fps 10 --camera 0,1.5,0 --paths paths.csv --cache cache \
        --set rain.intensity=50 --set 'rain.wind=[12,0,0]'
    awk -F , '
        function within(value, low, high) { return value > low && value < high }
        NR > 1 && within($5, -1.99, 1.99) {
            inside += within($3, -1.99, 1.99) && within($4, 0.01, 2.99)
            roof += $6 && within($3, -1.99, 1.99) && within($4, 2.99, 3.01)
            wall += $6 && within($3, -2.01, -1.99) && within($4, 0.01, 2.99)
        }
        END {
            printf "%d drops hit the roof and %d the wall; %d of %d points are inside\n", roof, wall, inside, NR - 1
            exit inside > 0 || roof < 50 || wall < 50
        }' paths.csv || fail "the hut leaks, or too little rain reached it"
}

# The demo draws the town, and saves it as rain.png.
check_picture() {
    "$@" --headless --frames 4 --size 640x360 --quality low --cache cache --screenshot rain.png >/dev/null
    # A blank picture or a bare sky compresses to a fraction of this.
    (($(stat --format %s rain.png) > 200000)) || fail "$PWD/rain.png is nearly blank"
}
