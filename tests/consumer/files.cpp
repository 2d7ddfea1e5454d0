// A user's program that needs all that the component `io` brings.

#include <xlogistic/io/model_file.hpp>
#include <xlogistic/io/read_data.hpp>

int main() { return xlogistic::read_data("-").X.dense()(0, 0) == 1.5 ? 0 : 1; }
