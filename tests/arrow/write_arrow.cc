// Lets a Python test hand the Writer a stream that Arrow's own library made.
#include "beehaul/writer.h"

// An empty schema means the stream's own. Returns the Error's text, or an empty one.
extern "C" const char* WriteArrow(ArrowArrayStream* stream, const char* schema,
                                  const char* target) {
  static std::string message;
  message.clear();
  try {
    beehaul::Writer writer(
        *schema == '\0' ? beehaul::SchemaOf(*stream) : beehaul::Schema::Parse(schema),
        {.target = target});
    writer.AppendArrow(*stream);
    writer.Finish();
  } catch (const beehaul::Error& error) {
    message = error.Describe();
  }
  return message.c_str();
}
