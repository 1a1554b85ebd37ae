fn main() {
    // The built-in panel is embedded, and cargo cannot see files being added to it.
    println!("cargo::rerun-if-changed=tribunal");
}
