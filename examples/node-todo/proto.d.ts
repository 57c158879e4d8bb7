// The bundler inlines a .proto file as text, so the built probe is one file.
declare module "*.proto" {
  const source: string;
  export default source;
}
