Mi hermano vive en una casa pequeña cerca del río.
Quiero comprar flores para mi abuela.
¿Dónde está la biblioteca?
Los niños están jugando en el parque.
No puedo ir a la fiesta porque tengo que estudiar.
El autobús sale en quince minutos.
Hay una panadería al lado de la estación.
Mañana vamos a comer con mis abuelos.
He perdido mis gafas otra vez.
Me gustaría un vaso de vino blanco, por favor.
Mi madre está trabajando en el jardín.
Esta maleta es demasiado pequeña para el viaje.
¿Puedes comprar pan esta tarde?
Tenemos que estar en la estación a las ocho.
El hotel es caro, pero la habitación es muy bonita.
Mi hija tiene un gato blanco.
Ayer fuimos al cine con nuestros amigos.
No hay fruta en la nevera.
Estoy aprendiendo a cocinar con mi padre.
Creo que tu abrigo está en el coche.
La tienda está cerrada hasta el martes.
¿Quieres cenar con nosotros esta noche?
Necesito un teléfono nuevo.
Mis padres están de vacaciones en Portugal.
Me gusta leer el periódico en el tren.
El perro está durmiendo en la cocina.
Voy a hablar con mi jefe el lunes.
Hace mucho calor en la oficina.
Mi tía trabaja en una farmacia.
¿Cuánto cuesta una botella de agua?
La cena estaba deliciosa, muchas gracias.
Queremos vivir cerca del colegio.
Tengo una reunión con un cliente a las once.
Las llaves están en mi chaqueta.
Mi hijo no quiere comer verduras.
Si llueve, vamos a ver una película en casa.
El supermercado cierra a las nueve y media.
No entiendo la pregunta.
Hemos encontrado un hotel barato en el centro.
Mi abuelo siempre bebe té después de cenar.
¿Puedo usar tu bicicleta mañana?
La ciudad es muy tranquila en invierno.
Estamos esperando un taxi.
Mi hermana quiere estudiar música en Londres.
Hay mucha gente en el aeropuerto hoy.
Tienes que limpiar tu habitación.
El examen fue más difícil de lo que pensaba.
No me gusta el té con azúcar.
Ayer compré un regalo para el bebé.
El médico vive en nuestra calle.
¿Hay un restaurante italiano cerca de aquí?
Mis amigos van a viajar a Francia este verano.
La lavadora hace mucho ruido.
Necesitamos más tiempo para terminar el proyecto.
Tu hermano está esperando en la puerta.
Prefiero viajar en autobús porque es más barato.
El pescado está en el horno.
Lo siento, hoy estoy muy ocupado.
Mi padre quiere aprender a bailar.
El año pasado compramos un piso cerca de la playa.
