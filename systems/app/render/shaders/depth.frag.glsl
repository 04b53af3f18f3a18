#version 330 core
// For what is already in the picture, and has only to hide whatever is behind it.

void main() {}
