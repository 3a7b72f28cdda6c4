-- Request: {p}.
return serve(sizeOf)
